# What the tests run under act, with a hostile title and body. The first step
# stands in for actions/checkout, and the last records the outputs.
name: act
on: [push, pull_request]
jobs:
  zerg:
    runs-on: ubuntu-latest
    steps:
      - run: cp -a "$TEST_CLONE" app && cp -a "$TEST_ACTION" zerg
      - id: zerg
        uses: ./zerg
        with:
          command: ${{ env.TEST_COMMAND }}
          working-directory: app
          title: |
            it's "$(touch $TEST_OUT/ran)" `touch $TEST_OUT/ran` <script>
          body: |
            EOF
            outcome=forged
            '; touch $TEST_OUT/ran; '
          labels: |
            bug
            needs review, enhancement
          reviewers: bob
          draft: true
      - if: always()
        env:
          OUTPUTS: ${{ steps.zerg.outputs.outcome }} ${{ steps.zerg.outputs.number }} ${{ steps.zerg.outputs.url }}
        run: echo "$OUTPUTS" >"$TEST_OUT/outputs"
