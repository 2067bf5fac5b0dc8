"""All input and output: the API, the command, the browser, the models and the site build."""
