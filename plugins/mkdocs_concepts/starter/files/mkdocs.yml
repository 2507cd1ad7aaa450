site_name: @@NAME@@
# Put the address at which you will publish here, or in the variable SITE_URL.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light}

draft_docs: /raw/

plugins:
  - search
  - concepts-notes
  - concepts-cite
  - concepts-arxiv
  - concepts-tokens
  - concepts-pages
  # For notebooks:
  # - mkdocs-jupyter
  # - concepts-notebooks
  - concepts-cache

markdown_extensions:
  - admonition
  - footnotes
  - toc:
      permalink: true
