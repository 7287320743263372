"""Finds broken relative links."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache
from urllib.parse import unquote, urlsplit

from regression_course.publish.execution import read_lesson
from tests.notebooks.markup import parse_markdown


def _parse_pages(path):
    if path.suffix == ".ipynb":
        cells = read_lesson(path).cells
        return [parse_markdown(cell.source) for cell in cells if cell.cell_type == "markdown"]
    return [parse_markdown(path.read_text())]


@cache
def find_anchors(path):
    """Return the valid link fragments: JupyterLab's for a notebook, and GitHub's for Markdown."""
    pages = _parse_pages(path)
    ids = [name for page in pages for name in page.ids]
    headings = [heading.replace(" ", "-") for page in pages for heading in page.headings]
    if path.suffix == ".ipynb":
        # JupyterLab misses a heading whose address needs escaping, and nbconvert drops a colon's.
        linkable_headings = [
            heading for heading in headings if re.fullmatch(r"[\w,'?.-]+", heading, re.ASCII)
        ]
        cells = [cell for cell in read_lesson(path).cells if cell.cell_type == "markdown"]
        return ids + linkable_headings + [f"cell-id={cell.id}" for cell in cells]
    slugs = Counter(re.sub(r"[^\w-]|[²³₀-₉]", "", heading.lower()) for heading in headings)
    return ids + [f"{slug}-{n}" if n else slug for slug in slugs for n in range(slugs[slug])]


def find_broken_links(path, root_directory):
    """Yield a message for each link in `path` with no target inside `root_directory`."""
    for link in (link for page in _parse_pages(path) for link in page.links):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path.resolve()
        anchor = unquote(url.fragment)
        if not target.is_relative_to(root_directory.resolve()):
            yield f"{link} leaves {root_directory.name}/, so it is broken in a copy of it."
        elif not target.exists():
            yield f"{link}: there is no such file."
        elif anchor and target.suffix in (".md", ".ipynb") and anchor not in find_anchors(target):
            nearest = get_close_matches(anchor, find_anchors(target), n=1, cutoff=0)
            yield f"{unquote(link)}: there is no such heading. The nearest is #{''.join(nearest)}"
