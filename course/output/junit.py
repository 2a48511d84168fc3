"""Writes a report as JUnit XML, for GitLab and other CI services."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ridgemark.graders.report import Report, Result, printable

from .plain_text import feedback, note_lines, score_text


def junit_xml(report: Report) -> str:
    """Return the report as XML, with one test case for each exercise.

    The format has no place for points, so the text of each case opens with them.
    """
    failures = sum(result.status != "passed" for result in report.exercises)
    counts = {"tests": str(len(report.exercises)), "failures": str(failures), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", {"name": _inert(report.file), **counts})
    properties = SubElement(suite, "properties")
    for name in ("score", "max_score", "practice"):
        SubElement(properties, "property", name=name, value=str(getattr(report, name)).lower())
    suite.extend([_case(result, report) for result in report.exercises])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(result: Result, report: Report) -> Element:
    # Jenkins's schema allows no `file` on a test case, so only a failure's text names the file.
    case = Element("testcase", classname="ridgemark", name=_inert(result.id))
    unit = "practice points" if report.practice else "points"
    score = f"{score_text(result)} {unit}"
    if result.status == "passed":
        body, notes = SubElement(case, "system-out"), []
    else:
        summary = _inert(result.message.partition("\n")[0] or score)
        body = SubElement(case, "failure", type=result.status, message=summary)
        # GitLab shows nothing that stands outside a case.
        notes = note_lines(report)
    body.text = _inert("\n".join([score, feedback(result), *notes]).strip())
    return case


def _inert(text: str) -> str:
    """Remove what XML forbids, and break the mark that GitLab and Jenkins turn into a link."""
    return printable(text, 20_000).replace("[[ATTACHMENT", "[ [ATTACHMENT")
