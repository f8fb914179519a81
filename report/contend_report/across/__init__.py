"""What only several runs can show: GPUs side by side, slow cards, and history."""
