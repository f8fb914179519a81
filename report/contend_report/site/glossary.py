"""The terms that the tables use."""

from ..analysis.stats import TIE_SECONDS, TIE_SHARE

GLOSSARY = {
    "Family, strategy, case": "A family is a group of benchmarks that answers one question. A "
    "strategy is one way to do its job, and a case is one strategy on one input. A sweep is a set "
    "of inputs, shown as one table.",
    "Round": "One measurement of a case, in a fresh process. A run has several.",
    "Figure": "The median over the rounds, to three significant digits. GB is 10^9 bytes, and "
    "Gop/s is 10^9 operations per second. A case that failed in any round has no figure. A dash "
    "means that there was nothing to measure or compare.",
    "Winner": "The fastest strategy on an input, and all that tie with it. They are in bold. Two "
    f"cases tie if their median times differ by no more than {TIE_SHARE:.0%}, "
    f"{TIE_SECONDS * 1e6:g} µs per launch, or the smaller of their ranges over the rounds. A run "
    "of one round has no range, so it cannot show that a larger lead is noise.",
    "Overtakes": "One strategy overtakes another between two measured values if it is slower at "
    "the first and faster at the second.",
    "Peer": "The strategy that the others are compared with, usually the vendor's library. If it "
    "can be called in several ways, for example with different argument types, the peer on each "
    "input is its best call: the fastest one there. That call's name follows the ratio. A note "
    "says where a call was not measured.",
    "Alternative": "A strategy that does the job and is not part of Contend's library: a vendor's "
    "call or a textbook kernel. The best alternative is the fastest one measured on an input. One "
    "with a caveat is compared only with strategies that also have a caveat.",
    "Ratio": "2.00× means twice the speed of the peer's best call on the same input, whatever the "
    "unit.",
    "Spread": "How much the time differs between rounds: (max – min) / median. A table gives the "
    "winner's spread, then the largest in the row. In a plot, the whiskers run from the lowest "
    "round to the highest.",
    "Placement spread": "How much the time depends on the address. An atomic's cost depends on "
    "where its word lies in memory, so a case with few contended words is tried at several "
    "addresses, and the round's time is their mean. The placement spread is (max – min) / mean of "
    "those times, as the median over the rounds. A program with one fixed address may differ from "
    "the figure by this much. It is not measurement noise.",
    "Cold and warm cache": "With a cold cache, the data is evicted from the L2 cache before each "
    "launch. With a warm cache it is not.",
    "End to end": "The time includes the host's work between launches. Other times cover only the "
    "work on the GPU.",
    "Method": "A number that rises when a change to the way of measuring changes the figures. A "
    "case's times can be compared only between runs in which it has the same method.",
    "Yardstick": "A kernel that shows what the hardware can do, but does not do the job. It cannot "
    "win.",
    "Streaming only": "A yardstick that only reads and writes as many bytes as the job must. Its "
    "speed is the practical limit, or ceiling, that memory sets. In case names it is “ceiling”.",
    "No atomics": "The ceiling of a kernel that computes its own updates: the same work, with its "
    "atomics left out.",
    "Demonstration": "A strategy that makes a mistake on purpose. It cannot win. It shows how many "
    "updates its worst round lost, and has no speed if it lost any or gave up waiting.",
    "Weak": "An outcome of two threads that no interleaving of their accesses can give, so it "
    "shows that accesses were reordered. The rate is that of the worst launch. If a cell has no "
    "such remark, the memory model forbids the outcome, and seeing it would have failed the case.",
    "Native, emulated, unknown": "Read from the disassembly of the build that was measured. Native "
    "means that the hardware has an instruction for the operation. Emulated means a "
    "compare-and-swap loop. Unknown means that no disassembler was installed. A table of one axis "
    "by another gives the word in every cell; other tables mark only what is emulated.",
    "†": "Marks a strategy with a caveat: it asks something of its caller that the peer does not.",
}
