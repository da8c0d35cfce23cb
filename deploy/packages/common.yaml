# The start of each package's nfpm file. Paths are those of the build script's working folder.
name: ${NAME}
arch: ${ARCH}
version: ${VERSION}
release: ${RELEASE}
section: admin
priority: optional
maintainer: The Brine authors
license: Apache-2.0
umask: 0o022
contents:
  - {src: checkout/LICENSE, dst: "/usr/share/doc/${NAME}/copyright", expand: true}
  - {src: "share/${NAME}/man/man1/*", dst: /usr/share/man/man1/, expand: true}
  - {src: "share/${NAME}/bash-completion/completions/*", dst: /usr/share/bash-completion/completions/, expand: true}
  - {src: "share/${NAME}/fish/vendor_completions.d/*", dst: /usr/share/fish/vendor_completions.d/, expand: true}
  - {src: "share/${NAME}/zsh/site-functions/*", dst: /usr/share/zsh/vendor-completions/, expand: true, packager: deb}
  - {src: "share/${NAME}/zsh/site-functions/*", dst: /usr/share/zsh/site-functions/, expand: true, packager: rpm}
