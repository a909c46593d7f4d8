name: npn-audit

on: [push, pull_request]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install
        env:
          URL: ${{ vars.NPN_AUDIT_URL }}
        run: |
          pip install "git+$URL"
          mkdir audit
      - name: Model
        run: |
          npn learn patients.csv --oracle curb65.py:severe -o curb65.json
          npn-audit verify curb65.json --rises age --falls systolic --within patients.csv \
            --witnesses audit/witnesses --junit audit/model.xml --markdown "$GITHUB_STEP_SUMMARY"
      - name: Claims
        if: ${{ !cancelled() }}
        run: >-
          npn-audit check --claims my_claims.py --timeout 600 --witnesses audit/witnesses
          --junit audit/claims.xml --html audit/claims.html --markdown "$GITHUB_STEP_SUMMARY"
      - name: Learner
        if: ${{ !cancelled() }}
        run: >-
          npn-audit learner my_learner.py:learn --timeout 600
          -o audit/witness.json --junit audit/learner.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: audit
          path: audit
