"""The parts of the Known positives tab."""
