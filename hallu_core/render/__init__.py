"""Reports as text, HTML, Markdown and charts. A renderer sees only reports."""
