# build.sh gives MkDocs a copy of the course. The navigation comes from hooks/navigation.py.
site_name: ManyGPU
site_description: A course in multi-GPU programming with CUDA C++, and a simulator that names the line of each mistake
copyright: ManyGPU is under the MIT license. Its simulator's times are modelled, not measured.
docs_dir: !ENV MANYGPU_PAGES
use_directory_urls: false

# Other files come in when a page links to them; see hooks/linked_files.py.
exclude_docs: |
  *
  !README.md
  !/CONTRIBUTING.md
  !/docs/*.md
  !/slides/*.html
  !/lessons/*/timeline.html
  !/assets/**
  !/manygpu.tar.gz
  /tools/**

# A warning fails the build.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

hooks:
  - hooks/github_markdown.py
  - hooks/navigation.py
  - hooks/lessons.py
  - hooks/front_page.py
  - hooks/linked_files.py
  - hooks/diagrams.py
  - hooks/search_ranking.py

markdown_extensions:
  - toc:
      permalink: "#"
      toc_depth: 3

plugins:
  - search:
      # Punctuation ends a word, so that a name is found within code too.
      separator: '[\s\-,:;!=\[\]()<>{}"`/&*|]+|\.(?!\d)'

theme:
  name: material
  custom_dir: theme
  font: false  # Material would fetch its fonts from another host.
  favicon: assets/logo.svg
  logo: assets/logo.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.prune
    - navigation.tabs
    - navigation.top
    - search.highlight
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to the light theme}

extra_css:
  - assets/manygpu.css
