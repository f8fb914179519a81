"""Every relative link in the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors_of(page):
    """Those that the page names, and those that GitHub makes of its headings."""
    prose = prose_of(page)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    made = (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*re.findall(r'<a name="(.*?)">', prose), *made}


def relative_links_of(page):
    prose = re.sub(r"`[^`]*`", "", prose_of(page))
    links = re.findall(r'(?:\]\(|<img src=")(.*?)[)"]', prose)
    return [link for link in links if not re.match(r"[a-z]+:", link)]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_somewhere(page):
    assert [link for link in relative_links_of(page) if not leads_somewhere(page, link)] == []


def test_the_readme_links_to_every_page_of_the_manual():
    linked = {link.partition("#")[0] for link in relative_links_of(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} - linked == set()
