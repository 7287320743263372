"""Renders the report as text, as a notebook's output and as an HTML page."""

from pathlib import Path

import jinja2
lazy from IPython.display import display

from course_utils import fit_summary as summary
from course_utils.formatting import format_count, format_list, format_significant_digits
from course_utils.reports.analysis import Analysis
from course_utils.reports.columns import MISSING_LEVEL, format_value
from course_utils.reports.findings import Finding
from course_utils.reports.fits import ClusteredFit
from course_utils.reports.overview import format_overview, summarise_columns
lazy from course_utils.reports.panels import choose_panels, show_panels

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters |= {
    "format_significant_digits": format_significant_digits,
    "format_count": format_count,
}
SMALL_ROW_COUNT = 50
SMALL_GROUP_COUNT = 30


class Report:
    """What `report` returns. `fit` is the `Fit`, and `findings` lists the faults detected."""

    def __init__(self, analysis: Analysis, findings: list[Finding]) -> None:
        self.analysis, self.fit, self.findings = analysis, analysis.fit, findings
        table = analysis.design.source.table
        self.title = f"Predicting {analysis.design.target.name}"
        origin = ""
        if file := table.attrs.get("file"):
            is_whole = analysis.design.source.line_numbers is not None
            origin = f" of {file}" if is_whole else f" of a table made from {file}"
        self.scope = f"Fitted on {self.fit.n:,} of the {len(table):,} rows{origin}."

    @property
    def verdict(self) -> str:
        """The cross-validated error, beside that of predicting the mean."""
        model, mean = self.analysis.model_errors.rmse, self.analysis.baseline_errors.rmse
        if self.analysis.is_exact:
            return "The fit is exact."
        change = f"{abs(1 - model / mean):.0%} {'lower' if model < mean else 'higher'} than"
        if model < 0.005 * mean:
            change = "over 99% lower than"
        elif change.startswith("0%"):
            change = "about the same as"
        return (
            f"On {'groups' if self.analysis.holds_out_groups else 'rows'} that it has not seen, "
            f"the model's RMSE is {self._format_amount(model)}. "
            f"That is {change} the RMSE of always predicting the mean, {self._format_amount(mean)}."
        )

    @property
    def no_findings_message(self) -> str:
        """The text that replaces the findings; empty if there are any."""
        if self.findings:
            return ""
        caveat = "no test sees everything"
        if self.fit.n < SMALL_ROW_COUNT:
            caveat = f"with only {self.fit.n} rows, the checks can miss even a large fault"
        excluded = list(self.analysis.design.exclusions)
        scope = f" in the model, which does not use {format_list(excluded)}" if excluded else ""
        return f"No check found a problem{scope}. Look at the plots too: {caveat}."

    def to_html(self) -> str:
        """Return a self-contained HTML page, with its plots embedded."""
        return self._render_template("page.html")

    def _ipython_display_(self) -> None:
        # The picture is an output of its own, as its bytes differ from one computer to the next.
        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        show_panels(choose_panels(self.analysis))

    def _repr_html_(self) -> str:
        return self._render_template("report.html")

    def __repr__(self) -> str:
        design = self.analysis.design
        lines = [f"{self.title}. {self.scope}", "", format_overview(design), ""]
        lines += [f"Set aside {name}: {reason}." for name, (_, reason) in design.exclusions.items()]
        lines += [f"Left out {rows}." for rows in design.describe_incomplete_rows()]
        lines += [f"In the file: {note}." for note in design.source.table.attrs.get("notes", [])]
        lines += ["", self.verdict, ""]
        for finding in self.findings:
            lines += [
                f"{finding.headline}. {finding.evidence}",
                f"  Try: {finding.advice} (Lesson {finding.lesson})",
            ]
        lines += [self.no_findings_message, "", repr(self.fit), *self._list_remarks()]
        lines += ["A weight describes a pattern, which need not be a cause."]
        return "\n".join(lines).replace("\n\n\n", "\n\n")

    def _format_amount(self, value: float) -> str:
        number, unit = format_significant_digits(value), self.analysis.design.target.unit
        if unit in ("$", "£", "€", "¥", "₹"):
            return unit + number
        return f"{number} {'percentage points' if unit == '%' else unit}".strip()

    def _list_remarks(self) -> list[str]:
        """Return what a reader needs to know to interpret the weights, intervals and scores."""
        design, remarks = self.analysis.design, []
        terms = [term for kept in design.terms for term in [kept, *kept.aliases]]
        for column, term in {term.column: term for term in terms}.items():
            if term.origin is not None:
                remarks.append(f"{term.name} is counted in days since {format_value(term.origin)}.")
            elif term.is_dummy:
                remark = f"The baseline of {column.name} is {term.baseline}."
                if not column.is_present[design.rows].all():
                    remark += f" Its empty cells form the level {MISSING_LEVEL}."
                remarks.append(remark)
        if isinstance(self.fit, ClusteredFit) and (groups := design.groups):
            count = self.fit.group_count
            remark = f"The intervals are clustered by {groups.name} ({count:,} groups)."
            if count < SMALL_GROUP_COUNT:
                remark += f" With under {SMALL_GROUP_COUNT} groups, they tend to be too narrow."
            if not self.analysis.holds_out_groups:
                remark += (
                    " Each group has a weight of its own. Clustering cannot measure the error in "
                    "those weights, so ignore their intervals. A new group cannot be predicted, so "
                    "the cross-validation holds out single rows."
                )
            remarks.append(remark)
        if len(rows := self.analysis.unscored_rows):
            remarks.append(
                f"The scores leave out {design.source.format_rows(rows)}: the rest of the data "
                f"does not determine a weight that {'it needs' if len(rows) == 1 else 'they need'}"
                ", as for a level that occurs nowhere else."
            )
        return remarks

    def _render_template(self, name: str) -> str:
        design = self.analysis.design
        is_heteroscedastic = any(finding.kind == "fan" for finding in self.findings)
        show_robust = is_heteroscedastic and not design.groups
        return TEMPLATES.get_template(name).render(
            report=self,
            analysis=self.analysis,
            design=design,
            columns=summarise_columns(design),
            notes=design.source.table.attrs.get("notes", []),
            weights=summary.zero_negligible_weights(self.fit),
            intervals=self.fit.weight_intervals().tolist(),
            robust_intervals=self.fit.weight_intervals(robust=True).tolist() if show_robust else [],
            remarks=self._list_remarks(),
            panels=choose_panels(self.analysis),
        )
