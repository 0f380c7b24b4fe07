name: Release

# Obsidian looks for a release whose tag is the manifest's version, without a leading v.
on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Check that the versions match the tag
        run: |
          for file in manifest.json package.json; do
            jq -e --arg tag "$GITHUB_REF_NAME" '.version == $tag' "$file"
          done
          jq -e --arg tag "$GITHUB_REF_NAME" 'has($tag)' versions.json
      - run: npm ci --ignore-scripts
      - run: npm test
      - run: npm run build
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes main.js manifest.json styles.css
