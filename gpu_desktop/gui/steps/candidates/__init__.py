"""The parts of the Candidates tab."""
