"""Drives JupyterLab's slideshow, and checks each slide."""

from tests.browser.lab import Explorer

SCREEN_SIZE = (1280, 720)

_GET_VISIBLE_CELLS_SCRIPT = """() => jupyterapp.shell.currentWidget.content.widgets.flatMap(
  (cell, i) => (cell.hasClass("jp-deck-mod-onscreen") ? [i] : []))"""
_MEASURE_SLIDE_SCRIPT = """() => {
  const cells = [...document.querySelectorAll(".jp-Deck .jp-deck-mod-onscreen")];
  const height = cells.at(-1).getBoundingClientRect().bottom - cells[0].getBoundingClientRect().top;
  const selector = ".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown";
  const boxes = cells.flatMap((cell) => [...cell.querySelectorAll(selector)])
    .filter((box) => box.closest(".jp-Cell-inputWrapper")?.offsetHeight !== 0);
  const overflow = Math.max(0, ...boxes.map((box) => box.scrollWidth - box.clientWidth));
  return { height: Math.round(height), overflow };
}"""


def group_cells_by_slide(lesson):
    """Return the cell indices of each slide, from the notebook's metadata."""
    slides = []
    for index, cell in enumerate(lesson.cells):
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        if slide_type in ("slide", "subslide") or not slides:
            slides.append([index])
        elif slide_type is None:
            slides[-1].append(index)
    return slides


def wait_for_slide(notebook, cell_indices):
    script = f"indices => ({_GET_VISIBLE_CELLS_SCRIPT})().join() === indices.join()"
    notebook.page.wait_for_function(script, arg=cell_indices, timeout=20_000)


def start_slideshow(notebook, first_slide):
    """Press F5, which runs the lesson and returns to its first slide."""
    wait_for_slide(notebook, first_slide)
    notebook.page.keyboard.press("F5")
    notebook.page.wait_for_function(
        """() => {
          const { content } = jupyterapp.shell.currentWidget;
          const codeCells = content.widgets.filter((cell) => cell.model.type === "code");
          return codeCells.some((cell) => cell.node.querySelector(".rc-explorer"))
            && codeCells.every((cell) => cell.model.executionCount)
            && content.activeCellIndex === 0;
        }"""
    )


def find_slide_problems(notebook):
    """Return the current slide's problems, and leave the focus on one of its controls."""
    page, problems = notebook.page, []
    visible_cells = page.locator(".jp-Deck .jp-deck-mod-onscreen")
    for root in visible_cells.locator(".rc-explorer").all():
        explorer = Explorer(root).wait_for_state()
        initial_markup = explorer.get_markup()
        if not any(explorer.get_markup() != initial_markup for _ in explorer.move_every_control()):
            problems.append("an unresponsive explorer")
    for option in visible_cells.locator(".rc-option").all()[:1]:
        option.click()  # The explanation must fit too.
    for scene in visible_cells.locator(".jp-RenderedPlotly").all():
        scene.locator(".gl-container canvas").wait_for()
    size = page.evaluate(_MEASURE_SLIDE_SCRIPT)
    if size["height"] > SCREEN_SIZE[1]:
        problems.append(f"{size['height'] - SCREEN_SIZE[1]} pixels too tall")
    if size["overflow"] > 1:
        problems.append(f"{size['overflow']} pixels too wide")
    if size["height"] < 40 or not "".join(visible_cells.all_inner_texts()).strip():
        problems.append("empty")
    return problems
