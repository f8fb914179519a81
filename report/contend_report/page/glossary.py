"""The terms of the tables, which close the page."""

from ..stats import TIE_SECONDS, TIE_SHARE

GLOSSARY = {
    "Figure": "The median over rounds, to three significant digits. GB is 10^9 bytes. A case that "
    "failed in any round has no figure, and a dash means that there was nothing to measure or "
    "compare.",
    "Winner": "The fastest on an input and all that tie with it, in bold. Two cases tie if their "
    f"median times differ by no more than {TIE_SHARE:.0%}, {TIE_SECONDS * 1e6:g} µs per launch, or "
    "the smaller of their ranges over rounds. A single round has no range, so it cannot show that "
    "a larger lead is noise.",
    "Overtakes": "One strategy overtakes another between two measured values if it is behind at "
    "the first and ahead at the second, and ties at neither.",
    "Peer": "What a family's ratios are taken to, usually the vendor's library. Where there are "
    "several ways to call it, such as cub and cub_float, the peer on each input is its best call: "
    "the fastest there. Its name follows the ratio. A note says where a call was not measured.",
    "Alternative": "A strategy that does the job and is not part of Contend's library: the "
    "vendor's calls and the textbook kernels. The best one is the fastest of those measured on an "
    "input, in any sweep. One with a caveat counts only against a strategy that has a caveat too.",
    "Ratio": "2.00× is a speed over that of the peer's best call on the same input, whatever the "
    "unit.",
    "Spread": "How much the time differs between rounds: (max – min) / median of the rounds' "
    "times. A table gives the winner's, then the worst in the row. The whiskers of a plot run from "
    "the least round to the greatest.",
    "Placement spread": "How much the time differs between addresses within one round. An atomic's "
    "cost depends on where its word lies in memory, so a case with few contended words is tried at "
    "several addresses, and the round's time is the mean. The placement spread is (max – min) / "
    "mean of those times, as the median over rounds. It shows how much a program with one fixed "
    "address may differ from the figure. It is not the figure's noise.",
    "Method": "A number that rises when the way of measuring changes the figures. Each case has "
    "the last method that changed it, and its times compare only between runs in which that is the "
    "same.",
    "Yardstick": "Shows what the hardware can do, but does not do the job. It cannot win.",
    "Demonstration": "Makes a mistake on purpose, and cannot win. It shows its worst round's lost "
    "updates, and no speed if it lost any or gave up.",
    "Weak": "A result of two threads that no interleaving of their accesses can give, so it shows "
    "that accesses were reordered. The rate is that of the worst launch. Where a cell has no such "
    "remark, the memory model forbids the result, and one sighting would have failed the case.",
    "Native, emulated, unknown": "Read from the disassembly of the build that was measured. Native "
    "means that the hardware has an instruction for the operation, emulated means a "
    "compare-and-swap loop, and unknown means that no disassembler was at hand. A table of one "
    "axis by another gives the word in every cell, and is blank where there is no such case; other "
    "tables mark only what is emulated.",
    "†": "Marks a strategy with a caveat: it asks something of its caller that the peer does not.",
}
