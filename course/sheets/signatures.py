"""Names the parameters of an adapted function, and gathers those of a class's methods."""

from collections.abc import Sequence
from keyword import iskeyword
from typing import Any

from ridgemark.graders.adapting.adapter import Adapter
from ridgemark.graders.adapting.terms import leaves, naming
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.invocation import CONSTRUCTOR, Built, Step
from ridgemark.graders.source.names import in_file


def is_plain(task: OracleTask) -> bool:
    """Return whether the task is a function of its id, with inputs and outputs as they are."""
    return not task.spec.adapter and task.spec.functions[0] == task.spec.id


def adapter_of(task: OracleTask) -> Adapter:
    """Return the adapter of a task, under the name that our starter gives the function."""
    spec = task.spec
    adapter = spec.adapter or Adapter("", spec.arguments, naming(spec.returns))
    return adapter._replace(function=in_file(spec.functions[0]))


def owner_of(task: OracleTask) -> str:
    """Return the name of the task's class, or an empty string if it is not a method."""
    return in_file(task.spec.functions[0]).rpartition(".")[0]


def parameters(step: Step) -> list[str]:
    """Return a name for each value that a call passes: its keyword, or one from its input."""
    names: list[str] = []
    for term, keyword in zip(step.values, step.keywords):
        name = keyword or _name_for(term)
        while not keyword and (name in (*names, *step.keywords, "self") or iskeyword(name)):
            name += "_"
        names.append(name)
    return names


def _name_for(term: Any) -> str:
    found = list(leaves(term))
    if isinstance(term, Built) and not term.arguments:
        return term.path.rpartition(".")[2].lower()
    if len({leaf.name for leaf in found}) != 1 and not isinstance(term, Built):
        return "values" if found else "option"
    if len(found) == 1 and "bias" in dict(found[0].views):
        return f"{found[0].name}_bias"
    return found[0].name if found else "option"


class Methods:
    """The methods of one class that some tasks call, each with all the parameters that it gets."""

    def __init__(self, tasks: Sequence[OracleTask]) -> None:
        self._calls: dict[str, list[Step]] = {}
        for task in tasks:
            for step in adapter_of(task).pattern.steps:
                if not step.is_state:
                    self._calls.setdefault(step.name, []).append(step)

    @property
    def names(self) -> list[str]:
        """The methods in the order of their first use. A constructor of nothing is left out."""
        return [name for name in self._calls if name != CONSTRUCTOR or self.all_parameters(name)]

    def all_parameters(self, method: str) -> list[str]:
        """Return the parameters that a method needs in order to take each call of it."""
        keywords = (keyword for step in self._calls[method] for keyword in step.keywords)
        return list(dict.fromkeys([*self._by_position(method), *filter(None, keywords)]))

    def receiving(self, step: Step) -> list[str]:
        """Return the parameter that receives each value of one call."""
        by_position = self._by_position(step.name)
        return [keyword or by_position[at] for at, keyword in enumerate(step.keywords)]

    def heading(self, method: str) -> str:
        """Return the `def` line of a method. What some call leaves out has a default."""
        listed, is_optional = ["self"], False
        for name in self.all_parameters(method):
            is_optional |= any(name not in self.receiving(step) for step in self._calls[method])
            listed.append(f"{name}=None" if is_optional else name)
        return f"def {method}({', '.join(listed)}):"

    def _by_position(self, method: str) -> list[str]:
        longest = max(self._calls[method], key=lambda step: step.keywords.count(""))
        return parameters(longest)[: longest.keywords.count("")]
