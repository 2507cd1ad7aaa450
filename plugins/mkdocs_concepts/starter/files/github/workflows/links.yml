name: Links

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  links:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      WEEKLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install -r requirements.txt

      # Exit status 3 means that nothing wrong was found, but something could not be checked.
      - name: Check arXiv identifiers
        run: |
          if [ "$WEEKLY" = true ]; then set -- --refresh; fi
          concepts verify "$@" || status=$?
          if [ "${status:-0}" = 3 ]; then
            echo "::warning::Some arXiv identifiers could not be checked."
          else
            exit "${status:-0}"
          fi

      - name: Check links
        if: ${{ !cancelled() }}
        run: |
          if [ "$WEEKLY" = true ]; then set -- --external; fi
          concepts links "$@" || status=$?
          if [ "${status:-0}" = 3 ]; then
            echo "::warning::Some links could not be checked."
          else
            exit "${status:-0}"
          fi
