"""The parts of the Run tab."""
