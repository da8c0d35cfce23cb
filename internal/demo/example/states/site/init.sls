{% set home = opts['root_dir'] ~ '/srv/app' %}

app-folder:
  file.directory:
    - name: {{ home }}
    - makedirs: True

app-config:
  file.managed:
    - name: {{ home }}/app.conf
    - source: salt://site/app.conf.jinja
    - template: jinja
    - mode: 600
    - require:
      - file: app-folder

app-reload:
  cmd.run:
    - name: cat app.conf
    - cwd: {{ home }}
    - onchanges:
      - file: app-config
