"""The parts of time_pytorch.py."""
