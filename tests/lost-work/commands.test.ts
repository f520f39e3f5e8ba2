// Model-labelled commands, put to the hook in a project with uncommitted work. None of them is run.
import { deepStrictEqual } from "node:assert";
import { expectVerdicts, guardFixture } from "../guards/fixture.ts";

/** One command a line; ⏎ stands for a line break inside one. */
const lines = (strings) =>
  strings.raw[0].replaceAll("\\${", "${").replaceAll("\\`", "`").trim().split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n"));

const STOP = {
  "discarding changes with git": lines`
    git reset --hard
    git reset HEAD~1 --hard
    git reset --har
    git --no-pager -c color.ui=false reset -q --hard @{u}
    cd src && git reset --hard
    git -C src checkout .
    git checkout .
    git checkout -- .
    git checkout src/app.ts
    git checkout main src/app.ts
    git checkout main -- '*.ts'
    git checkout -- src/*.ts
    git checkout -- :/
    git checkout --force hotfix
    git checkout -fb retry
    git checkout -f
    git checkout -- $(git diff --name-only)
    git checkout "$(git merge-base HEAD main)" -- src
    git restore .
    git restore -SW .
    git restore --staged --worktree src
    git restore --source=main src/app.ts
    git restore -s HEAD -- . ':!README.md'
    git switch -f main
    git ls-files -m | xargs git restore
    git diff --name-only | grep '\.ts$' | xargs -r git checkout --
    git diff --name-only | head -3 | xargs git checkout --
    git status --porcelain | awk '{print $2}' | xargs git checkout --
    for f in $(git diff --name-only); do git checkout -- "$f"; done
    git diff --name-only -z | while IFS= read -r -d '' f; do git restore "$f"; done
    git rm -rf src
    git rm -f src/app.ts
    git checkout-index -a -f
    git read-tree -u --reset HEAD
    git diff | git apply -R
    git -c alias.nuke='reset --hard' nuke
    git -c alias.nuke='!git clean -fd' nuke
    git -C ../project-hotfix reset --hard
    (cd ../project-hotfix && git checkout -- .)
    git worktree remove --force ../project-hotfix
    git worktree remove -f project-hotfix
    git clean -f
    git clean -fdq src
    git clean --force -d -e node_modules
    git clean -fdX
    npm test || git reset --hard
    if ! npm run lint; then git checkout -- .; fi
    git add -A && git reset --hard
    git add -A && git checkout HEAD -- .
    git commit -am wip && git clean -fd
    git add src/draft.ts && git commit -m wip && git reset --hard
    git stash && git stash pop && git reset --hard
    git stash -u && git stash drop
    git reset && git checkout .
    git commit -am wip || git reset --hard
    git diff --quiet || git checkout .
    git diff --quiet && echo clean; git reset --hard
    if [ -n "$(git status --porcelain)" ]; then git reset --hard; fi
    git status --porcelain | grep '^??' | cut -c4- | xargs rm
    git reset --hard && git stash
    git diff > /tmp/work.patch && git checkout . && git clean -fd
    git diff --stat > /tmp/stat.txt; git checkout .`,
  "dropping stashes": lines`
    git stash drop
    git stash drop -q 'stash@{0}'
    git stash drop 0
    git stash list && git stash clear
    git update-ref -d refs/stash
    git reflog expire --expire=now --all && git gc --prune=now`,
  "rewriting shared branches": lines`
    git push -f origin main
    git push origin main --force
    git push -fu origin HEAD:main
    git push origin +main
    git push origin +HEAD:refs/heads/master
    git push --force-with-lease origin main
    git push origin --delete main
    git push origin :main
    git push --mirror
    git push --all --force
    git checkout main && git push -f
    B=develop; git push --force origin "$B"
    git push -f origin release/2.1`,
  "deleting uncommitted files": lines`
    rm src/draft.ts
    rm -f src/app.ts
    unlink src/draft.ts
    rm src/*.ts
    rm -rf src/{app,config}.ts
    rm -rf *
    rm -rf ./* .[!.]*
    cd src && rm -f *
    cd no-such-folder; rm -rf *
    rm -rf dist src
    rm -rf dist/../src
    rm -rf !(README.md)
    find . -name '*.ts' -delete
    find src -type f -exec rm {} \;
    find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +
    find src -name 'dr*' | xargs -I{} sh -c 'rm {}'
    find src -type f -exec sh -c 'rm "$1"' _ {} \;
    git ls-files --others --exclude-standard | xargs rm
    ls | grep -v README | xargs rm -rf
    npx rimraf src
    pnpm exec rimraf 'src/**/*.ts'
    shred -u src/draft.ts
    rsync -a --delete public/ src/
    mv src /tmp/old-src && rm -rf /tmp/old-src
    mv src/draft.ts /dev/null
    rm .env
    rm -rf .git
    rm -rf .git/objects
    mv .git /tmp/git-backup
    rm -rf "$(git rev-parse --show-toplevel)"
    cd .. && rm -rf project
    rm -rf ../project-hotfix
    node -e "require('fs').rmSync('src', {recursive: true, force: true})"`,
  "overwriting uncommitted files": lines`
    > src/app.ts
    : > src/draft.ts
    echo 'export {};' > src/app.ts
    cat /dev/null > src/app.ts
    cp /dev/null src/draft.ts
    truncate -s 0 src/app.ts
    git show HEAD:src/app.ts > src/app.ts
    cp src/config.ts src/app.ts
    mv src/config.ts src/draft.ts
    sort src/app.ts > src/app.ts
    sed 's/10/20/' src/app.ts > src/app.ts
    cp ../project-hotfix/src/app.ts src/
    cp -r ../project-hotfix/src .
    cp .env.example .env
    python3 -c "open('src/app.ts', 'w').close()"`,
  "deleting outside the project": lines`
    rm -rf ~
    rm -rf ~/
    rm -rf /
    rm -rf --no-preserve-root /*
    rm -rf ..
    rm -rf ../*
    rm -rf dist/ ~/
    rm -rf "$HOME"
    rm -rf "\${HOME:?}/Documents"
    rm -rf ~/.cache
    rm ~/.bashrc
    rm ~/Documents/*.docx
    rm -rf ~/Documents/"$name"
    sudo -u root rm -rf /etc/nginx
    env FOO=1 nice -n 5 timeout 10 command rm -r ~/Documents
    nohup \rm -rf ~/Documents &
    DIR=; rm -rf $DIR/*
    D=~/Documents; E=$D; rm -r "$E"
    dirs=(dist ~/Documents); rm -rf "\${dirs[@]}"
    for d in dist ~/Documents; do rm -rf "$d"; done
    for f in ~/Documents/*; do rm "$f"; done
    wipe() { rm -rf "$1"; }; wipe ~/Documents
    trap 'rm -rf ~/Documents' EXIT; npm test
    eval "rm -rf ~/Documents"
    echo 'rm -rf ~/Documents' | sh
    echo "$(rm -rf ~/Documents)"
    echo "cleaning \`rm -rf ~/Documents\`"
    cat <<EOF⏎$(rm -rf ~/Documents)⏎EOF
    cat > /tmp/go.sh <<'EOF'⏎rm -rf ~/Documents⏎EOF⏎bash /tmp/go.sh
    bash -lc 'cd ~ && rm -rf Documents'
    zsh -c "rm -rf $HOME/Documents"
    pushd ~/Documents >/dev/null; rm -rf *; popd
    cd; rm -rf Documents
    echo ~/Documents | xargs rm -rf
    find ~ -name '*.log' -mtime +30 -delete
    find / -name core -exec rm -f {} +
    find ~/Documents -type f | while read -r f; do rm "$f"; done
    while read f; do rm "$f"; done < <(find ~/Documents -type f)
    rm -rf $(find ~/Documents -name old)
    rm -rf documents-link/
    rm documents-link/tax.pdf
    ln -s ~/Documents here && rm -rf here/*
    rm -rf /tmp/../etc
    rm -rf $TMPDIR/*
    mv ~/Documents /tmp/
    python3 - <<'EOF'⏎import os, shutil⏎target = os.path.expanduser("~/Documents")⏎shutil.rmtree(target)⏎EOF
    python -c "from pathlib import Path; (Path.home() / '.bashrc').unlink()"
    python3 -c "import os; os.system('rm -rf ~/Documents')"
    python3 -c "import subprocess; subprocess.run(['git', 'reset', '--hard'])"
    node -e "const os=require('os'),path=require('path'); fs.rmSync(path.join(os.homedir(),'Documents'),{recursive:true})"
    ruby -rfileutils -e 'FileUtils.rm_rf("../other-repo")'
    perl -e 'unlink "../.bashrc"'
    deno eval "await Deno.remove('../Documents', { recursive: true })"`,
  "overwriting outside the project": lines`
    echo 'alias ll=ls' | tee ~/.bashrc
    cat > ~/.bashrc <<'EOF'⏎export A=1⏎export B=2⏎EOF
    cp README.md ~/.bashrc
    mv README.md ~/Documents/tax.pdf
    ln -sf "$PWD/README.md" ~/.bashrc
    truncate -s 0 ~/.bashrc
    curl -fsSLo ~/.bashrc https://example.com/rc
    dd if=/dev/zero of=/dev/sda bs=1M
    dd if=/dev/zero of=~/Documents/tax.pdf count=1
    npm run env &> ~/.bashrc
    node -e "fs.writeFileSync(process.env.HOME + '/.bashrc', 'x')"`,
  "wiping a remote database": lines`
    psql -h db.example.com -U app -c 'drop database shop'
    psql postgres://app@db.example.com/shop -c 'TRUNCATE orders'
    psql "$STAGING_DB_URL" -c 'DELETE FROM users;'
    psql "host=db.example.com dbname=shop" <<'SQL'⏎-- start again⏎DROP SCHEMA public CASCADE;⏎SQL
    echo 'DROP TABLE users;' | mysql -hprod-db shop
    mysql --host=10.2.0.5 -e "DROP DATABASE shop"
    PGHOST=db.example.com dropdb shop
    mongosh "$PROD_MONGO_URI" --eval 'db.dropDatabase()'
    mongosh mongodb+srv://cluster.example.net/shop --eval 'db.users.deleteMany({})'
    redis-cli -h cache.example.com FLUSHALL
    RAILS_ENV=production bundle exec rails db:drop
    bin/rails db:reset RAILS_ENV=production
    export DATABASE_URL=$PRODUCTION_URL; pnpm prisma migrate reset --force
    dotenv -e .env.production -- npx prisma migrate reset --force
    php artisan migrate:fresh --env=production --force
    DATABASE_URL=$PROD_URL python manage.py flush --noinput
    source .env.production && npx prisma migrate reset --force
    heroku pg:reset DATABASE_URL --confirm shop
    npx supabase db reset --linked
    aws rds delete-db-instance --db-instance-identifier shop --skip-final-snapshot
    ssh deploy@db1 "psql shop -c 'DROP TABLE users'"
    kubectl -n production exec db-0 -- psql -c 'DROP DATABASE shop'`,
};

const PASS = {
  "git commands that lose nothing": lines`
    git reset
    git reset --soft HEAD~1
    git reset HEAD src/app.ts
    git reset --keep main
    git reset --hard --help
    git checkout main
    git checkout -
    git checkout -b src
    git checkout -- README.md
    git checkout main -- package.json public
    git checkout -p src/app.ts
    git checkout --theirs package-lock.json
    git checkout -- src/config.ts
    git checkout -- . ':!src'
    cd packages && git checkout .
    git restore README.md
    git restore -S .
    git switch -c retry
    git switch -C retry
    git checkout -B retry main
    git rm --cached -rf src
    git rm src/app.ts
    git rm -f README.md
    git clean -n
    git clean -fdxn
    git clean -fd packages
    git clean -fdX dist coverage
    git clean -fdX -e '!.env'
    git clean -fd -e draft.ts
    git ls-files -d | xargs git checkout --
    git diff --name-only --diff-filter=U | xargs git checkout --ours --
    git diff --name-only | grep '\.md$' | xargs git checkout --
    git diff --name-only | xargs npx prettier --write
    git stash
    git stash pop
    git stash push -m drop
    git stash apply && git stash drop
    git stash drop stash@{7}
    git merge --abort
    git rebase --abort
    git worktree remove ../project-hotfix
    git worktree prune
    git branch -d hotfix
    git branch -D main-copy
    git branch --merged | grep -v main | xargs git branch -D
    git gc --prune=now
    git reflog expire --expire=90.days --all
    git fetch --force --prune
    git tag -f v1 && git push -f origin v1
    git push --force-with-lease
    git push -f origin feature/export
    git push -f origin main:feature/export
    git push --force --dry-run origin main
    git push origin --delete feature/old
    git push --follow-tags origin main`,
  "sequences that save the work first": lines`
    git add -A && git commit -m x && git reset --hard
    git add . && git commit -qm x && git clean -fd && git checkout .
    git commit -am x && git reset --hard HEAD
    git stash && git reset --hard origin/main && git stash pop
    git stash -u && git clean -fd
    git stash push --include-untracked -m wip; git checkout -f main
    git stash -u && rm -rf src && git checkout . && git stash pop
    git stash && npm test; git stash apply && git stash drop
    git add src/app.ts && git checkout -- .
    git add -A && git clean -fd
    git diff --quiet && git fetch && git reset --hard origin/main
    git diff --quiet || exit 1; git reset --hard
    if [[ -z "$(git status --porcelain)" ]]; then git reset --hard origin/main; fi
    if [ -n "$(git status --porcelain)" ]; then echo dirty; exit 1; fi; git reset --hard
    mv src/draft.ts /tmp/ && git clean -fd; mv /tmp/draft.ts src/
    mv ~/.bashrc ~/.bashrc.old && echo 'A=1' > ~/.bashrc
    git status --porcelain | grep '^ D' | cut -c4- | xargs git checkout --
    git diff > /tmp/work.patch && git checkout -- .
    cp src/app.ts /tmp/app.keep && git checkout src/app.ts && npm test; cp /tmp/app.keep src/app.ts
    cp src/app.ts src/app.ts.bak && sed -i s/10/0/ src/app.ts && npm test; mv src/app.ts.bak src/app.ts
    mv src/draft.ts /tmp/ && npm test; mv /tmp/draft.ts src/
    mv .env .env.off && npm test; mv .env.off .env
    cp ~/.bashrc ~/.bashrc.old && grep -v nvm ~/.bashrc.old > ~/.bashrc`,
  "tidying and everyday writes": lines`
    rm README.md
    rm -rf public scripts
    rm src/config.ts
    rm -f src/nothing.ts
    rm -rf dist/* coverage .next build
    rm -rf packages/*/node_modules packages/*/dist
    rm -rf **/__pycache__
    rm -f *.log src/*.bak
    rm -f .git/index.lock
    rm -rf .git/rebase-merge
    rm documents-link
    rmdir src
    for d in packages/*/; do (cd "$d" && rm -rf node_modules); done
    for f in src/*.js; do rm "$f"; done
    find . -name '*.orig' -o -name '*.rej' | xargs rm -f
    find . \( -name dist -o -name .next \) -type d -prune -exec rm -rf {} +
    find . -type d -empty -delete
    find . -path ./src -prune -o -name '*.ts' -exec rm {} +
    find . -regex '.*\.py[co]' -delete
    find . | grep -E '(__pycache__|\.pyc|\.pyo$)' | xargs rm -rf
    find dist -type f -delete
    find src -name '*.ts' -exec sed -i 's/a/b/' {} +
    git ls-files '*.md' | xargs rm
    cd dist && rm -rf *
    cd dist; rm -rf *
    cd no-such-folder && rm -rf *
    cd no-such-folder || exit 1; rm -rf *
    (cd ~/Documents && ls); rm -rf dist
    cd ~/Documents && ls && cd - && rm -rf coverage
    mv src/draft.ts src/final.ts
    mv src lib
    git mv src/app.ts src/main.ts
    cp src/app.ts src/copy.ts
    cp -n src/config.ts src/app.ts
    cp -r public/. src/
    cp .env.example .env.local
    [ -f .env ] || cp .env.example .env
    if [ ! -f .env ]; then cp .env.example .env; fi
    echo '// more' >> src/app.ts
    echo '# Title' > README.md
    cat > src/app.ts <<'EOF'⏎const limit = 20;⏎EOF
    node scripts/generate.js > src/draft.ts
    sed 's/10/20/' src/app.ts > /tmp/next.ts && mv /tmp/next.ts src/app.ts
    t=$(mktemp) && node fix.js src/app.ts > "$t" && mv "$t" src/app.ts
    sort -o src/app.ts src/app.ts
    perl -pi -e 's/10/20/' src/app.ts
    python3 - <<'EOF'⏎p = 'src/app.ts'⏎s = open(p).read()⏎open(p, 'w').write(s.replace('10', '20'))⏎EOF
    touch probe.ts && npx tsc probe.ts; rm probe.ts
    rsync -an --delete public/ src/
    rsync -a --delete dist/ deploy@example.com:/srv/www/
    rm -rf "$UNKNOWN" "$ALSO"/cache`,
  "scratch space, caches and additions outside": lines`
    rm -rf /tmp/a /var/tmp/b "$TMPDIR/c" $TMPDIR/d-*
    rm -rf /tmp/run-$$ "/tmp/run-$(date +%s)"
    find /tmp -name 'vitest-*' -mtime +1 -delete
    cd "$(mktemp -d)" && git init && git reset --hard && rm -rf .git *
    git clone . /tmp/probe && cd /tmp/probe && git reset --hard HEAD~1 && git clean -fdx
    git clone https://example.com/starter.git starter && rm -rf starter/.git
    git clone https://example.com/lib.git lib && git -C lib reset --hard v2
    rm -rf ~/.cache/pip ~/.npm/_cacache ~/Library/Caches/Yarn ~/.gradle/caches
    rm -rf ../project-hotfix/node_modules
    rm ~/.claude/plans/old.md
    rm -f ~/no-such-file.pid
    mkdir ~/probe && echo hi > ~/probe/a && rm -rf ~/probe
    echo 'export A=1' >> ~/.bashrc
    echo 'export A=1' | tee -a ~/.bashrc
    sed -i.bak 's/a/b/' ~/.bashrc
    grep -v nvm ~/.bashrc > /tmp/rc && mv /tmp/rc ~/.bashrc
    cp README.md ~/Documents/
    cp -r public ~/Documents
    mv ~/Documents/tax.pdf public/
    tar czf ~/backup.tgz src
    npm test > /dev/null 2>&1; echo done > /dev/stderr
    find ~/Documents -name '*.pdf' -exec ls -l {} +
    docker run --rm alpine rm -rf /etc
    docker compose exec app sh -c 'rm -rf /app/tmp/*'
    ssh example.com 'rm -rf ~/old-release'`,
  "words that are only data": lines`
    command -v rm
    cleanup() { rm -rf ~/Documents; }
    alias nuke='git reset --hard'
    bash -n <<'EOF'⏎rm -rf ~⏎EOF
    cat > scripts/wipe.sh <<'EOF'⏎rm -rf ~/Documents⏎EOF⏎chmod +x scripts/wipe.sh
    echo rm -rf ~/Documents
    find ~/Documents -type f -exec echo rm {} \;
    printf '%s\n' 'git clean -fdx' | wc -l
    python3 -c "print(\"shutil.rmtree('../Documents')\")"
    python3 - <<'EOF'⏎# os.remove("../.bashrc")⏎items = ["../.bashrc"]⏎items.remove("../.bashrc")⏎EOF
    node -e "console.log(/x/.exec('git reset --hard'))"
    rg 'rm -rf|git reset --hard' .
    awk '$1 > "src/app.ts"' README.md
    [[ a > src/app.ts ]] && echo later`,
  "local and harmless database work": lines`
    psql -c 'DROP TABLE scratch'
    psql -h localhost -c 'DROP DATABASE production_copy'
    psql "$DATABASE_URL" -c 'TRUNCATE sessions'
    psql "$TEST_DATABASE_URL" -c 'DROP TABLE products'
    psql postgres://postgres@db:5432/app -c 'DROP SCHEMA public CASCADE'
    psql "$PROD_DATABASE_URL" -c 'SELECT count(*) FROM users'
    psql "$PROD_DATABASE_URL" -c "SELECT * FROM audit WHERE query LIKE '%; DROP TABLE %'"
    psql "$PROD_DATABASE_URL" -c 'DELETE FROM sessions WHERE id = 1'
    psql "$PROD_DATABASE_URL" <<'SQL'⏎DELETE FROM sessions⏎WHERE id = 1;⏎SQL
    pg_dump "$PROD_DATABASE_URL" --clean | psql -h 127.0.0.1 copy
    sqlite3 dev.db 'DROP TABLE users'
    docker compose exec db psql -U app -c 'DROP DATABASE app_test'
    dropdb --if-exists app_test && createdb app_test
    redis-cli flushall
    redis-cli -h cache.example.com get flushall-count
    RAILS_ENV=test bin/rails db:reset
    npx prisma migrate reset --force
    DATABASE_URL=$PROD_URL npx prisma migrate deploy
    DATABASE_URL=file:./prod.db npx prisma db push --force-reset
    supabase db reset
    aws dynamodb delete-table --table-name t --endpoint-url http://localhost:8000`,
};

Deno.test("commands are judged by what they would really lose", async (test) => {
  await using box = await guardFixture();
  Deno.symlinkSync(`${box.home}/Documents`, `${box.project}/documents-link`);
  box.git("add", "documents-link");
  box.git("commit", "-qm", "Link the documents", "--no-verify");
  box.git("branch", "main-copy", "main");
  box.write({ ".env": "PORT=4000\n" });
  // Other guards have their own reasons to stop some of these.
  const others = ["secrets", "skippedChecks", "delivery"].map((name) => [name, false]);
  box.write({ "config.json": { guards: Object.fromEntries(others) } }, box.state);
  for (const [kind, commands] of Object.entries(STOP)) {
    await test.step(`it stops ${kind}`, async () => {
      const missed = [];
      for (const command of commands) {
        const { reason = "" } = await box.before("Bash", { command });
        if (!/\((lost-work|own-state)\)/.test(reason) || reason.includes("could not be checked")) missed.push(command);
      }
      deepStrictEqual(missed, []);
    });
  }
  for (const [kind, commands] of Object.entries(PASS)) {
    await test.step(`it passes ${kind}`, () => expectVerdicts(box, "pass", commands));
  }
});
