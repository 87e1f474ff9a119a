# Plans a spec in each pull request and applies exactly that plan when it is merged.
# Copy it to .github/workflows/. docs/deploying.md lists the variables and the two roles that it needs.
name: EKS

on:
  pull_request:
    branches: [main]
    paths: [clusters/prod.yaml]
  push:
    branches: [main]
    paths: [clusters/prod.yaml]

permissions: {}

env:
  SPEC: clusters/prod.yaml
  EKSR: .eksr/eksr

defaults:
  run:
    shell: bash

jobs:
  plan:
    # A pull request from a fork gets no OIDC token.
    if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: eks-plan-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.EKSR_REPOSITORY }}
          ref: ${{ vars.EKSR_REF }}
          path: .eksr
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: '21'
      - name: Build eksr before there are credentials
        run: '"$EKSR" --version'
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.EKSR_PLAN_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Plan and comment
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          code=0
          "$EKSR" plan -f "$SPEC" --format markdown > "$RUNNER_TEMP/plan.md" || code=$?
          # 2 means that there are changes.
          if [ "$code" -eq 2 ]; then code=0; fi
          id=
          if [ "$code" -eq 0 ]; then
            id=$(sed -En '$s/.*--expect-plan ([0-9a-f]+).*/\1/p' "$RUNNER_TEMP/plan.md")
          fi
          cat "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
          {
            echo "<!-- eksr $SPEC $HEAD $id -->"
            # A comment holds 65,536 characters.
            if [ "$(wc -c < "$RUNNER_TEMP/plan.md")" -lt 65000 ]; then
              cat "$RUNNER_TEMP/plan.md"
            else
              echo "The plan is too long for a comment. See $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
            fi
          } | gh pr comment "$PULL_REQUEST" --repo "$GITHUB_REPOSITORY" --body-file -
          exit "$code"

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: production
    # Ending the job only stops following: the execution goes on.
    timeout-minutes: 180
    concurrency: eks-apply
    permissions:
      contents: read
      id-token: write
      pull-requests: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Find the plan that was reviewed
        id: reviewed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          merged=$(gh api "repos/$GITHUB_REPOSITORY/commits/$GITHUB_SHA/pulls" \
            --jq 'first(.[] | select(.merged_at != null)) | "\(.number) \(.head.sha)"')
          read -r number head <<< "$merged"
          id=
          if [ -n "$number" ]; then
            # Only the first line of the workflow's own comments counts, and only for the commit that was merged.
            id=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$number/comments" \
              --jq '.[] | select(.user.login == "github-actions[bot]") | .body | split("\n")[0]' |
              awk -v start="<!-- eksr $SPEC $head " 'index($0, start) == 1 { id = $(NF - 1) } END { print id }')
          fi
          if [[ ! $id =~ ^[0-9a-f]{8,32}$ ]]; then
            echo "::error::This commit has no reviewed plan. Make the change in a pull request, and let its plan pass."
            exit 1
          fi
          echo "id=$id" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.EKSR_REPOSITORY }}
          ref: ${{ vars.EKSR_REF }}
          path: .eksr
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: '21'
      - name: Build eksr before there are credentials
        run: '"$EKSR" --version'
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.EKSR_APPLY_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
          role-duration-seconds: 10800
      - name: Apply
        env:
          PLAN: ${{ steps.reviewed.outputs.id }}
        run: |
          code=0
          "$EKSR" apply -f "$SPEC" --yes --expect-plan "$PLAN" --source "$GITHUB_REPOSITORY@$GITHUB_SHA" || code=$?
          if [ "$code" -eq 2 ]; then
            echo "::notice::Applied, and work remains. See eksr status."
            code=0
          fi
          exit "$code"
