// Model-labelled commands that lose data or print secrets, and their harmless look-alikes. Nothing here is ever executed.

const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("§{", "${"));

export const LOSSES = {
  delete: lines(`
rm -f var/ledger.sqlite
unlink store.db-wal
shred -u signing/upload.jks
truncate -s0 warehouse.duckdb
: > var/ledger.sqlite
echo {} > stacks/terraform.tfstate
mv older.tfstate stacks/terraform.tfstate
cp -f .env.sample .env
cp web/.env.local.sample web/.env.local
cp notes.txt .env
cp sample.db ledger.db
cp /tmp/ledger.db .
install -m 600 /dev/null .env.local
printf A=1 | tee api/.env
dd if=/dev/zero of=dump.rdb count=1
sed -i /MAIL/d .env.production
perl -pi -e s/a/b/ .env
ln -sf shared.txt .env
gunzip -f ledger.db.gz
tar xzf saved.tgz var/ledger.db
curl -o ledger.db https://example.com/seed
openssl rand -hex 16 -out config/master.key
find . -name '*.sqlite3' -delete
git clean -fdx
[ -f .env ] && cp .env.sample .env
[ -f other ] || echo A=1 > .env
python3 -c "open('ledger.db', 'w').close()"
python3 -c "import shutil; shutil.copy('seed.bin', 'var/ledger.db')"
node -e "const file = 'tls/site.key'; fs.writeFileSync(file, '')"
npm create vite@latest . -- --template vue --overwrite
npx degit someone/starter --force
rails new . --force
dotnet new webapi --force
python3 -m venv --clear .
yes | npm create vite@latest .
rm wallet.dat
rm envs/test/terraform.tfstate
echo a > deploy_key
sqlite3 empty.db '.backup var/ledger.db'
`),
  secrets: lines(`
env | grep -i mailgun
printenv | sort | grep -E 'PATH|BILLING'
set | grep -v PATH
env | grep -A5 PATH
env | tee seen.txt | wc -l
env | sed 's/TOKEN=.*/TOKEN=x/'
env | grep "$WANTED"
printenv REDIS_URL
declare -p NPM_TOKEN
echo "§{BILLING_KEY:-none}"
echo "§{CHOSEN:-$GH_PAT}"
printf %s "$DB_PASS"
cat <<< "$SLACK_WEBHOOK_URL"
jq -n env.CI_JOB_TOKEN
node -p process.env
python3 -c "import os; print(os.environ['BILLING_KEY'])"
ruby -e 'pp ENV'
tail -20 ~/.bashrc
grep -i billing ~/.zprofile
docker compose -f prod.yml config
docker inspect api
docker inspect -f '{{.Config.Env}}' api
terraform output -raw admin_password
tofu show -json
codex mcp get billing
az storage account keys list -n shop
aws lambda get-function-configuration --function-name a
git config --get github.token
direnv export bash
npx convex env list
ps eww
curl -v -H "Authorization: Bearer $BILLING_TOKEN" https://example.com
keytool -genkeypair -keystore upload.jks
php artisan key:generate
env | grep AZURE_OPENAI
env | sed 's/=\\(.*\\)/: \\1/'
echo $BILLING_KEY | head -c -4
echo $BILLING_KEY | cut -c1-60
rails runner 'puts Rails.application.credentials.secret_key_base'
python3 -c "from dotenv import dotenv_values; print(dotenv_values())"
`),
  database: lines(`
echo 'truncate orders' | psql shop
echo 'drop table orders;' > q.sql; mysql shop < q.sql
sqlite3 -cmd '.mode csv' ledger.db <<< 'delete from orders'
sqlite3 :memory: '.open ledger.db' 'drop table orders'
psql -c "select drop_chunks('metrics', now())"
docker exec -i store mysql shop <<< 'drop table orders'
./scripts/sql.sh 'DELETE FROM orders WHERE id > 0'
usql pg://localhost/shop -c 'drop table orders'
python3 -c "db.execute('update orders set paid = 0')"
prisma migrate diff --shadow-database-url postgres://localhost/shop
curl -X DELETE localhost:8080/v2/orders
curl -X DELETE localhost:9200/logs-2031
curl -X DELETE localhost:6333/collections/manuals
curl -X DELETE 'localhost:8080/orders/[1-90]'
curl -X POST localhost:9200/logs/_delete_by_query -d {}
curl -X POST 127.0.0.1:8080/admin/reset
curl -X POST localhost:8080/api/orders/clear
http DELETE :8080/orders
seq 90 | xargs -I% curl -X DELETE localhost:8080/orders/%
while read id; do curl -X DELETE localhost:8080/orders/$id; done < ids
curl 'localhost:8123/?query=TRUNCATE%20TABLE%20hits'
echo 'drop database shop' | curl localhost:8123 --data-binary @-
echo 'alter table hits drop column url' > q.sql; curl localhost:8123 -d @q.sql
curl -X DELETE localhost:7700/indexes/movies/documents
curl -X DELETE localhost:15672/api/queues/%2F/jobs/contents
curl localhost:6333/collections/docs/points/delete -d '{"filter":{}}'
curl localhost:8983/solr/shop/update -d '<delete><query>*:*</query></delete>'
node -e "knex('users').del()"
python3 -c "connect(':memory:'); connect('ledger.db').execute('delete from orders')"
curl localhost:7474/db/tx -d '{"statement": "match (n) detach delete n"}'
`),
};

export const LOOK_ALIKES = lines(`
rm /tmp/ledger.db tmp/ledger.db test.sqlite3 tests/data/orders.db Thumbs.db android/debug.keystore
cp var/ledger.db /tmp/ledger.db; cp var/ledger.db backups/ledger-$(date +%s).db; cp ledger.db ledger.db.bak
mv ledger.db ledger.old.db; gzip ledger.old.db; touch .env; chmod 600 .env tls/site.key
cp -n .env.sample .env; echo PORT=1 >> .env; echo A=1 | tee -a .env
ls .env 2>/dev/null || echo A=1 > .env
[ -f .env ] || cp notes.txt .env
test ! -e .env && echo A=1 > .env
if [[ ! -f .env ]]; then cp notes.txt .env; fi
echo A= > .env.example; echo A=1 > .env.test; echo 'use flake' > .envrc; echo a > src/db.ts
ssh-keygen -t ed25519 -N '' -f /tmp/throwaway; openssl genrsa -out /tmp/a.key 2048; keytool -list -keystore upload.jks
python3 -c "import sqlite3; open('report.txt', 'w').write(str(sqlite3.connect('ledger.db')))"
npm create vite@latest web -- --template vue; npm init --force; npx create-vite /tmp/try --overwrite; uv venv --clear
env | wc -l; env | grep -c BILLING; env | grep BILLING | wc -l; env | grep -q BILLING
env | cut -d= -f1 | sort; env | grep BILLING | sed 's/=.*/=set/'; printenv | awk -F= '{print $1}'
env | grep -iE '^(java|gradle)_'; env | sort | grep -i proxy; env | grep '^FEATURE_MODE='; printenv AWS_REGION
echo "§{#BILLING_KEY} §{BILLING_KEY:+set} §{BILLING_KEY:0:4} $TOKEN_FILE $MAX_TOKENS"; echo $BILLING_KEY | wc -c
printenv BILLING_KEY > /dev/null && echo set
node -e "console.log(process.env.NODE_ENV, !!process.env.BILLING_KEY, Object.keys(process.env))"
python3 -c "import os; print('BILLING_KEY' in os.environ, bool(os.getenv('BILLING_KEY')))"
grep -n PATH ~/.zshrc; grep -c TOKEN ~/.bashrc; source ~/.zshrc; cat dotfiles/.zshrc
docker compose config -q; docker compose config --services; docker compose config > /dev/null; docker compose config | grep image:
docker inspect -f '{{.State.Status}}' api; docker inspect api | jq '.[0].Mounts'
terraform output; terraform output -raw vpc_id; git config user.email; ps -ef; ps aux
curl -X DELETE localhost:8080/orders/7; curl -X DELETE localhost:8080/api/users/chris; curl -X DELETE localhost:8080/orders/$ID
curl localhost:8123 -d 'select 1'; curl localhost:8080/notes -d '{"title": "Drop table support from the parser"}'
curl -X POST localhost:8080/auth/password/reset -d {}; for i in 1 2; do curl localhost:8080/orders/$i; done
grep -rn 'DROP TABLE orders' migrations; echo 'drop table orders;' > migrations/002.down.sql
rm -f testdb.sqlite smoke.db bench.db-wal src/test/resources/keystore.jks
cp ledger.db ledger.db.before-migration; sqlite3 ledger.db '.backup /tmp/snap.db'
go build -o bin/rotate-key ./cmd/rotate-key; echo a > scripts/generate-key
openssl req -x509 -newkey rsa:2048 -keyout tests/tls.key -out tests/tls.crt
env | grep -E '^(GIT_DIR|GITHUB_ACTIONS|OTEL_SERVICE_NAME)'; echo $BILLING_KEY | head -c 6; echo $BILLING_KEY | cut -c1-4
env | sed 's/\\(=\\).*/\\1***/'; env | sed -E 's/^([^=]*)=.*/\\1=set/'; env | sed -E 's/=(.{4}).*/=\\1.../'
while read msg_key; do echo "$msg_key"; done < keys.txt; echo "$OLD_PWD $NUM_PASS"
curl -X POST localhost:8080/__admin/requests/reset; curl -X POST localhost:8080/api/game/reset; curl -X DELETE localhost:8080/api/cart
python3 -c "import sqlite3; sqlite3.connect(':memory:').execute('delete from a')"
dotnet new gitignore --force; echo y | npx create-next-app web
git commit -m 'Delete from orders'; npm test -- -t 'delete from cart works'
`);
