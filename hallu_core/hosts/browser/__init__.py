"""The Python half of the page. It runs under Pyodide, in a worker."""
