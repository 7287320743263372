"""Code that runs inside the Jupyter server or the kernel, so that lessons reopen well."""
