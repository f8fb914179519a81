"""What only several runs can show: GPUs side by side, twins, and history."""
