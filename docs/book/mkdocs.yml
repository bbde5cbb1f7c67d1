site_name: naivebow
use_directory_urls: false  # So that any server can host it, under any path.
theme:
  name: material
  font: false  # The theme would fetch its fonts from elsewhere.
  palette: {primary: blue grey}
  features: [navigation.footer, navigation.sections, search.highlight]
extra:
  generator: false
extra_css: [assets/book.css]
extra_javascript:
  - {path: assets/book.js, type: module}
validation:
  links: {absolute_links: warn, anchors: warn, unrecognized_links: warn}
  nav: {not_found: warn, omitted_files: ignore}
markdown_extensions:
  - attr_list
  - md_in_html
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
plugins:
  - search
  - i18n:
      docs_structure: suffix
      languages:
        - {locale: en, name: English, default: true}
        - locale: zh
          name: 中文
          nav_translations:
            Start: 首页
            Playground: 练习场
            The course: 课程
            The source: 源码导读
            The manual: 使用手册（英文）
nav:
  - Start: index.md
  - Playground: playground.md
  - The course:
      - tutorial.md
      - course/exercises.md
      - course/classics.md
      - course/book.md
      - course/judging.md
      - course/selection.md
      - course/variant.md
      - course/nbsvm.md
      - course/em.md
      - course/real-data.md
  - The source:
      - source/one-page.md
      - source/bow.md
      - source/bayes.md
      - source/further.md
  - The manual:
      - command-line.md
      - data.md
      - api.md
      - accuracy.md
      - learning.md
      - deploying.md
      - scikit-learn.md
      - benchmarks.md
      - architecture.md
      - model-format.md
      - changelog.md
