"""Selects what students receive, and opens JupyterLab."""
