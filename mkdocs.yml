site_name: Tokenisation
site_description: How text becomes the numbers that a language model reads, with every example computed.
# The deployment workflow sets SITE_URL to the address that GitHub Pages gives.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false

draft_docs: /raw/

validation:
  anchors: warn
  unrecognized_links: warn

plugins:
  - search
  - concepts-notes
  - concepts-cite
  - concepts-arxiv
  - concepts-tokens

hooks:
  - scripts/live_examples.py

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - tables
  - toc:
      permalink: true
  - pymdownx.blocks.html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - pymdownx.superfences
