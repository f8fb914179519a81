"""Trains a text classifier with torch.nn.Embedding, and again with contend.torch.Embedding."""

import time

import torch

import contend.torch

DEVICE = "cuda"
VOCABULARY, WIDTH, TEXTS, LENGTH, CLASSES = 50_257, 768, 512, 128, 16
WARM_UP_STEPS, TIMED_STEPS = 5, 20


def train(embedding_class: type[torch.nn.Embedding]) -> tuple[torch.Tensor, float]:
    """Returns each step's loss, and the milliseconds per step."""
    torch.manual_seed(0)
    frequencies = torch.arange(1.0, VOCABULARY + 1) ** -1.1  # Zipf's law, as in text
    tokens = torch.multinomial(frequencies, TEXTS * LENGTH, replacement=True)
    tokens = tokens.view(TEXTS, LENGTH).to(DEVICE)
    labels = torch.randint(CLASSES, (TEXTS,), device=DEVICE)

    embedding = embedding_class(VOCABULARY, WIDTH, device=DEVICE)  # the one line that differs
    head = torch.nn.Linear(WIDTH, CLASSES, device=DEVICE)
    # The mean over tokens and texts makes a row's gradient small, so the table needs a high rate.
    groups = [{"params": embedding.parameters(), "lr": 100.0}, {"params": head.parameters()}]
    optimizer = torch.optim.SGD(groups, lr=0.02)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(head(embedding(tokens).mean(1)), labels)
        loss.backward()
        optimizer.step()
        return loss.detach()

    losses = [step() for _ in range(WARM_UP_STEPS)]
    torch.cuda.synchronize()
    start = time.perf_counter()
    losses += [step() for _ in range(TIMED_STEPS)]
    torch.cuda.synchronize()
    return torch.stack(losses), (time.perf_counter() - start) * 1000 / TIMED_STEPS


def main() -> None:
    expected, before = train(torch.nn.Embedding)
    losses, after = train(contend.torch.Embedding)
    print(f"torch.nn.Embedding:      {before:.2f} ms per step, last loss {expected[-1]:.5f}")
    print(f"contend.torch.Embedding: {after:.2f} ms per step, last loss {losses[-1]:.5f}")
    torch.testing.assert_close(losses, expected, rtol=1e-4, atol=0)  # sums round by their order
    print("The losses agree.")


if __name__ == "__main__":
    main()
