-- Teams and their notes, guarded as a Supabase application would guard them. AUTHENTICATED stands for its role.
CREATE SCHEMA auth;
CREATE FUNCTION auth.jwt() RETURNS jsonb LANGUAGE sql STABLE AS $$
  SELECT CAST(nullif(current_setting('request.jwt.claims', true), '') AS jsonb) $$;
CREATE FUNCTION auth.uid() RETURNS uuid LANGUAGE sql STABLE AS $$
  SELECT CAST(coalesce(nullif(current_setting('request.jwt.claim.sub', true), ''), auth.jwt() ->> 'sub') AS uuid) $$;

CREATE TABLE teams (id int PRIMARY KEY, name text NOT NULL);
CREATE TABLE members (team_id int REFERENCES teams, user_id uuid, PRIMARY KEY (team_id, user_id));
CREATE TABLE notes (id int PRIMARY KEY, team_id int NOT NULL REFERENCES teams, body text, draft boolean NOT NULL);
CREATE TABLE remarks (id int PRIMARY KEY, note_id int NOT NULL REFERENCES notes, body text);
CREATE TABLE offers (id int PRIMARY KEY, plan text NOT NULL);
CREATE TABLE countries (code text PRIMARY KEY);

CREATE FUNCTION is_member(team int) RETURNS boolean LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
  BEGIN RETURN EXISTS (SELECT FROM public.members WHERE team_id = team AND user_id = auth.uid()); END $$;

ALTER TABLE teams ENABLE ROW LEVEL SECURITY;
ALTER TABLE members ENABLE ROW LEVEL SECURITY;
ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
ALTER TABLE offers ENABLE ROW LEVEL SECURITY;
ALTER TABLE countries ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON teams FOR SELECT TO AUTHENTICATED USING (is_member(id));
CREATE POLICY own ON members FOR SELECT TO AUTHENTICATED USING (user_id = (SELECT auth.uid()));
CREATE POLICY own ON notes TO AUTHENTICATED USING (is_member(team_id));
CREATE POLICY own ON offers FOR SELECT TO AUTHENTICATED USING (plan = (SELECT auth.jwt()) -> 'app_metadata' ->> 'plan');
CREATE POLICY everyone ON countries FOR SELECT USING (true);

CREATE VIEW invoked WITH (security_invoker) AS SELECT n.id, n.body FROM notes n JOIN teams t ON t.id = n.team_id;
GRANT USAGE ON SCHEMA auth TO AUTHENTICATED;
GRANT ALL ON ALL TABLES IN SCHEMA public TO AUTHENTICATED;

INSERT INTO teams VALUES (1, 'north'), (2, 'south');
INSERT INTO members VALUES (1, '00000000-0000-4000-8000-000000000001'), (2, '00000000-0000-4000-8000-000000000002');
INSERT INTO notes VALUES (1, 1, 'of north', false), (2, 2, 'of south', false), (3, 1, 'a draft of north', true);
INSERT INTO remarks VALUES (1, 1, 'on north'), (2, 2, 'on south');
INSERT INTO offers VALUES (1, 'free'), (2, 'paid');
INSERT INTO countries VALUES ('NZ');
