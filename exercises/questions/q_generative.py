from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Option, Question

from ..shared.concepts import odd_one_out

_JOINT = "That one models how the inputs of each class are distributed: it is generative."
_DIRECT = "That one goes straight from the input to the label: it is discriminative."
MODELS = {
    "generative": [
        Option("naive-bayes", "Naive Bayes, which counts each class's words.", _JOINT),
        Option(
            "gaussian-bayes",
            "Gaussian naive Bayes, which fits a bell curve to each feature in each class.",
            _JOINT,
        ),
        Option(
            "class-gaussians", "One Gaussian fitted to each class, combined by Bayes' rule.", _JOINT
        ),
        Option(
            "class-histograms", "A histogram of each class's inputs, weighted by its share.", _JOINT
        ),
    ],
    "discriminative": [
        Option("logistic", "Logistic regression.", _DIRECT),
        Option("logistic-map", "Logistic regression with a penalty on its weights.", _DIRECT),
        Option("perceptron", "The perceptron, which moves a line when it errs.", _DIRECT),
        Option("network", "A neural network trained on the log loss of the labels.", _DIRECT),
    ],
}
_OF_JOINT = "That takes a model of the inputs, which only a generative classifier has."
_OF_DIRECT = "That describes a discriminative classifier, which has no model of the inputs."
TRAITS = {
    "generative": [
        Option("samples", "It can draw new inputs that resemble a given class.", _OF_JOINT),
        Option("joint", "It is fitted to the joint probability of inputs and labels.", _OF_JOINT),
        Option("density", "It can say how probable an input is.", _OF_JOINT),
        Option("marginal", "It can sum a missing feature out of its own model.", _OF_JOINT),
    ],
    "discriminative": [
        Option(
            "conditional",
            "It is fitted only to how well the inputs predict the labels.",
            _OF_DIRECT,
        ),
        Option("no-density", "It leaves the distribution of the inputs unmodelled.", _OF_DIRECT),
        Option("boundary", "It learns the boundary between the classes directly.", _OF_DIRECT),
    ],
}


def generate(draw: Draw) -> dict[str, Any]:
    kind, other = draw.shuffled(list(MODELS))
    model, first = odd_one_out(draw, "model", MODELS[kind], MODELS[other])
    trait, second = odd_one_out(draw, "trait", TRAITS[other], TRAITS[kind])
    return {"kind": kind, "other": other, "model": model, "trait": trait, "answer": [first, second]}


exercise = Question(
    "q_generative",
    generate,
    title="Generative and discriminative classifiers",
    statement=r"""
        A *generative* classifier learns what the inputs of each class look like, and asks which
        class would most likely have produced a new one. A *discriminative* one learns only how the
        label depends on the input.

        Which model is **{{ kind }}**? And which trait marks a classifier as **{{ other }}**?
    """,
    working="""
        A generative classifier models the classes' shares and the inputs within each class, and
        predicts by Bayes' rule. A discriminative one models only the label, given the input.

        - The {{ kind }} model: {{ model.text }}
        - The {{ other }} trait: {{ trait.text }}
    """,
)
