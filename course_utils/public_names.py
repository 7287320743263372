"""Makes a package's `__all__` drive tab completion and suggestions for misspelt names."""

from typing import NoReturn

from course_utils.formatting import format_suggestion


def install_name_hooks(namespace: dict) -> None:
    """Add `__dir__` and `__getattr__` to a package's `globals()`.

    IPython does not show Python's own suggestions. The hooks are not written in the package
    itself, because a type checker that saw `__getattr__` would accept any name.
    """
    package_name, public_names = namespace["__name__"], namespace["__all__"]

    def raise_attribute_error(name: str) -> NoReturn:
        suggestion = format_suggestion(name, public_names)
        raise AttributeError(f"{package_name} has no {name!r}.{suggestion}")

    namespace.update(__dir__=public_names.copy, __getattr__=raise_attribute_error)
