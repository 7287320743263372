"""The `site` command: builds the course as static pages, which need no Python and no network."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

# Lazy, because each lesson's kernel imports this package for `kernel_export`.
lazy from regression_course.launch.handout import Handout
lazy from regression_course.publish.batch import map_lessons
lazy from regression_course.publish.output_directory import OutputDirectory
lazy from regression_course.publish.site.lesson_page import build_lesson_page, get_download_name
lazy from regression_course.publish.site.site_files import INDEX_NAME, render_site_files

__all__ = ["build_site"]


def build_site(
    output_directory: Path, lessons_directory: Path, include_patterns: Sequence[str] = ()
) -> None:
    """Run the lessons, and write the website.

    Parameters
    ----------
    output_directory
        Unchanged if a lesson fails.
    lessons_directory, include_patterns
        Select what is published: see `Handout`.
    """
    handout = Handout(lessons_directory, output_directory, include_patterns)
    destination = OutputDirectory(output_directory, "site")
    destination.require_writable([INDEX_NAME])
    handout.print_summary(handout.files)
    pages = map_lessons(partial(build_lesson_page, handout=handout), handout.lessons)
    files = render_site_files(pages)
    for path in handout.included_files:
        files[get_download_name(path, handout)] = handout.read_file(path)
    destination.write_files(files)
    # A site may be public, so an unlinked data file is published only on request.
    if unlinked := [
        path for path in handout.files if get_download_name(path, handout) not in files
    ]:
        print("Not published, as no lesson links to them (--include PATTERN adds a file):")
        for path in unlinked:
            print(f"  {path.relative_to(handout.directory).as_posix()}")
    megabytes = sum(map(len, files.values())) / 1e6
    print(f"Wrote {megabytes:.1f} MB. Open {output_directory / INDEX_NAME}")
