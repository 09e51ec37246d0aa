"""Every link within the README and the manual leads to a file, and to a heading that is there."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings. It numbers those that repeat."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.M):
        anchor = plain = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        found.add(anchor)
    return found


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor, which may be empty, of each link that stays in the project."""
    text = re.sub(r"`[^`]*`", "", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text) if "://" not in path]


def broken_links(page: Path) -> list[str]:
    return [f"{page.name} -> {file.name}#{anchor}" for file, anchor in links(page)
            if not file.exists() or anchor and anchor not in anchors(file)]


def test_no_link_is_broken() -> None:
    assert [link for page in PAGES for link in broken_links(page)] == []


def test_broken_links_are_found(tmp_path: Path) -> None:
    page = tmp_path / "a.md"
    page.write_text("# Otsu's `threshold`\n```sh\n# Comment\n```\n"
                    "[good](#otsus-threshold) [bad](a.md#comment) [`gone`](b.md)\n")
    assert broken_links(page) == ["a.md -> a.md#comment", "a.md -> b.md#"]


def test_every_page_can_be_reached_from_the_readme() -> None:
    reached = [PAGES[0]]
    for page in reached:
        reached += {file for file, _ in links(page) if file in PAGES and file not in reached}
    assert sorted(reached) == sorted(PAGES)


def test_every_recipe_is_listed() -> None:
    recipes = {(page, anchor) for page in PAGES if page.parent.name == "recipes"
               for anchor in anchors(page) if not anchor.startswith("recipes-for-")}
    assert recipes and recipes - set(links(ROOT / "docs" / "recipes.md")) == set()
