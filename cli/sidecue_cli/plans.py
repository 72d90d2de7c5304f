"""A plan as text, JSON or a Mermaid flowchart."""

import json

from sidecue_analysis.pipeline import Plan, Step


def as_text(plan: Plan) -> str:
    if not plan.steps:
        return "Nothing to run: the input is already what was asked for."
    width = max(len(step.analyser.name) for step in plan.steps)
    lines = [
        f"{number:2}. {step.analyser.name:{width}}  {_why(plan, step)}" for number, step in enumerate(plan.steps, 1)
    ]
    return "\n".join([*lines, *([f"Makes: {', '.join(plan.cues)}"] if plan.cues else [])])


def as_json(plan: Plan) -> str:
    steps = [
        {
            "analyser": step.analyser.name,
            "layer": step.layer,
            "needs": step.needs,
            "cost": step.cost,
            "why": _why(plan, step),
        }
        for step in plan.steps
    ]
    return json.dumps({"steps": steps, "cues": plan.cues}, indent=2, ensure_ascii=False)


def as_mermaid(plan: Plan) -> str:
    """Names hold only letters, digits, `_` and `-`. Nodes are numbered, as a name might be a word of Mermaid's."""
    nodes = {step.layer: f'n{number}["{step.analyser.name}"]' for number, step in enumerate(plan.steps, 1)}
    readers = [(nodes[step.layer], step.needs) for step in plan.steps]
    readers += [(f'c{number}(["{kind}"])', plan.reads[kind]) for number, kind in enumerate(plan.cues, 1)]
    lines = ["flowchart TD"]
    for reader, needs in readers:
        for layer in _nearest(plan, needs) or ["video"]:
            lines.append(f"    {nodes.get(layer) or f'{layer}[({layer})]'} --> {reader}")
    return "\n".join(lines)


def _why(plan: Plan, step: Step) -> str:
    users = [other.analyser.name for other in plan.steps if step.layer in _nearest(plan, other.needs)]
    users += [f"the {kind}" for kind, layers in plan.reads.items() if step.layer in layers]
    reason = f"for {', '.join(users)}" if users else "asked for"
    return f"{step.purpose} ({reason})" if step.purpose else reason


def _nearest(plan: Plan, needs: tuple[str, ...]) -> list[str]:
    """Those of the layers that no other of them already rests on."""
    implied: set[str] = set()
    for step in reversed(plan.steps):
        if step.layer in needs or step.layer in implied:
            implied.update(step.needs)
    return [layer for layer in needs if layer not in implied]
