"""An evaluation in plain sentences."""

from spsa.evaluation.results import CHANCE, SPSA, Estimate, Evaluation

# Two methods whose difference surely lies within this much macro-F1 are level.
_LEVEL = 0.03
_FEW_OF_A_CLASS = 10


def verdicts(evaluation: Evaluation, gain_from_labels: Estimate) -> list[str]:
    score = evaluation.methods[0].macro_f1
    leads = {method.name: method.lead for method in evaluation.methods if method.lead}
    lines = [f"{SPSA} scores a macro-F1 of {score} on {evaluation.n_scored:,} held-out sentences."]
    over_chance = leads.pop(CHANCE)
    if over_chance.high < 0:
        lines.append("That is worse than chance. Do the labels or the ratings run the other way?")
    elif over_chance.low <= 0:
        lines.append(
            "That is no better than chance, as far as these labels show."
            " Check that each label stands beside its own sentence."
        )
    lines += _comparisons(leads, beats_chance=over_chance.low > 0)
    if over_chance.low > 0:
        lines.append(_worth_of_labels(gain_from_labels))
    return lines + _caveats(evaluation)


def too_few(evaluation: Evaluation, n_groups: int, fewest: int, fewest_groups: int) -> list[str]:
    """Why nothing can be scored, or an empty list if something can."""
    if evaluation.n_scored < fewest:
        reason = f"{evaluation.n_scored} can be scored, and it takes at least {fewest}"
    elif n_groups < fewest_groups:
        reason = (
            f"it takes different sentences from at least {fewest_groups} reviews,"
            f" and these come from {n_groups}"
        )
    elif evaluation.n_scored in evaluation.class_counts.values():
        reason = "they are all of one class"
    else:
        return []
    return [f"The labels are too few to tell how good {SPSA} is: {reason}.", *_unscored(evaluation)]


def _comparisons(leads: dict[str, Estimate], beats_chance: bool) -> list[str]:
    lines: list[str] = []
    beaten = []
    for name, lead in leads.items():
        difference = f"the difference is {lead:+z.2f}"
        if lead.low > 0:
            beaten.append(name)
        elif lead.high < 0:
            lines.insert(0, f"{SPSA} loses to {name}: {difference}.")
        elif max(-lead.low, lead.high) <= _LEVEL:
            lines.append(f"{SPSA} is level with {name}: {difference}.")
        else:
            lines.append(f"The labels are too few to tell {SPSA} from {name}: {difference}.")
    # Guessing also beats the majority class on macro-F1, so such a win would mislead.
    if beaten and beats_chance:
        lines.append(f"{SPSA} beats {_listed(beaten)}.")
    return lines


def _worth_of_labels(gain: Estimate) -> str:
    if gain.low > 0:
        return f"Training on the labels helps: it changes the score by {gain:+z.2f}."
    if gain.high < 0:
        return f"Training on the labels hurts: it changes the score by {gain:+z.2f}."
    return f"Training on the labels makes no clear difference: {gain:+z.2f}."


def _caveats(evaluation: Evaluation) -> list[str]:
    counts = evaluation.class_counts
    lines = [
        f"No scored sentence is {name}, so macro-F1 leaves that class out."
        for name, count in counts.items()
        if count == 0
    ]
    if rare := [f"{name} ({n})" for name, n in counts.items() if 0 < n < _FEW_OF_A_CLASS]:
        lines.append(f"There are too few labels to judge {_listed(rare)}.")
    return lines + _unscored(evaluation)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _unscored(evaluation: Evaluation) -> list[str]:
    if evaluation.n_scored == evaluation.n_labels:
        return []
    return [
        f"Of {evaluation.n_labels:,} labels, only the {evaluation.n_scored:,} drawn at random are"
        " scored. The others were chosen, which would bias the score, so they only train."
    ]
