"""Why each formula is what it is, and a cue to remember it by."""

from tui_dropout.core.setup import Bowl, Setup

_VELOCITY = {
    "signed": "The velocity keeps a share β of itself and gains a push of ηg downhill.",
    "nesterov": "The velocity keeps a share β of itself and gains a push of ηg downhill.",
    "pytorch": "The velocity is a fading sum of gradients; η is not in it.",
    "ema": "The velocity is a moving average of gradients: β of the old, 1 − β of the new.",
    "subtractive": "The velocity is a fading sum of the steps ηg, each of which points uphill.",
}
_WEIGHTS = {
    "signed": "The new velocity already holds η and the minus sign, so it is simply added.",
    "nesterov": "Nesterov looks ahead: it takes the step that the new velocity would take next.",
    "pytorch": "The new velocity has no η and no minus sign, so η of it is subtracted.",
    "ema": "The new velocity has no η and no minus sign, so η of it is subtracted.",
    "subtractive": "The new velocity already holds η but no minus sign, so it is subtracted.",
}


def why_training(setup: Setup) -> str:
    if setup.p == 1:
        return "At p = 1 every element is dropped, so there is nothing to scale."
    if setup.scaling == "classic":
        return "Classic dropout only zeroes; it makes up for the loss later, in evaluation."
    return (
        "Only a share 1 − p survives, so dividing the survivors by 1 − p keeps the average "
        "where it was."
    )


def why(setup: Setup, quantity: str) -> str:
    if isinstance(setup.loss, Bowl):
        loss = (
            "The loss is a bowl whose lowest point is at w = c."
            if setup.loss.a.min() >= 0
            else "A negative factor turns the bowl over, so this loss has no lowest point."
        )
        gradient = "The slope of a(w − c)² is 2a(w − c)."
    else:
        half = setup.loss == "half"
        loss = "Squaring makes a miss cost on either side" + (
            "; the ½ cancels the 2 that differentiating brings down." if half else "."
        )
        gradient = (
            f"Chain rule: the loss changes by {'o − y' if half else '2(o − y)'} for each unit of "
            "output, and the output by a′ for each unit of weight."
        )
    return {
        "activations": why_training(setup),
        "output": "The neuron sees the activations after dropout, not the input.",
        "error": "Output minus target: negative when the output is too low.",
        "loss": loss,
        "gradient": gradient,
        "velocity": _VELOCITY[setup.rule.name],
        "weights": _WEIGHTS[setup.rule.name],
    }[quantity]


def update_cue(setup: Setup) -> str:
    motion = "keep some speed, add the new push, then move"
    if setup.uses_neuron:
        return f"Drop, sum, blame; then {motion}."
    return f"Roll a ball: {motion}."


def training_cue(setup: Setup) -> str:
    if setup.scaling == "classic":
        return "Below p, drop. Classic dropout pays later: it scales in evaluation."
    return "Below p, drop. Divide by what you keep."
