"""Which sections of the page show a set of cases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str


def links_to(names: Iterable[str], sections: Mapping[Link, frozenset[str]]) -> list[Link]:
    """Few sections that together show all the cases, the one that shows the most first."""
    wanted = set(names) & set().union(*sections.values())
    links = []
    while wanted:
        best = max(sections, key=lambda link: len(sections[link] & wanted))
        links.append(best)
        wanted -= sections[best]
    return links
