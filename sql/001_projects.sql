-- Profiles, projects, and the conventions that every later patch follows:
--
-- * Tables and helpers live in the schema `evalgate`, which the Data API does not expose. The API
--   is the functions in `public`. Each returns one JSON value and has `set search_path = evalgate`.
-- * A table of project data has `project_id` first in its primary key and in every foreign key,
--   has no sequence, and is followed by `call evalgate.secure_table(...)`.
-- * A record that Python defines is stored as JSON text, since jsonb reorders keys and respells
--   numbers. Whatever SQL filters on has a column of its own.
-- * `raise exception` is shown to the user. Its errcode is PT400 for a refusal, PT404 for a row
--   that is gone and PT409 for one that changed meanwhile: the Data API's statuses.
-- * A patch ends with `call evalgate.finish_patch(...)`.

create schema evalgate;
grant usage on schema evalgate to authenticated;

create table evalgate.patches (
    number integer primary key,
    name text not null,
    applied_at timestamptz not null default now()
);

-- What a backup holds, in an order that satisfies the foreign keys.
create table evalgate.project_tables (
    position integer primary key,
    name text not null unique
);

create table evalgate.profiles (
    id uuid primary key references auth.users on delete cascade,
    created_at timestamptz not null default now()
);

-- A project that is not `is_open` is a backup on its way in.
create table evalgate.projects (
    id uuid primary key default gen_random_uuid(),
    owner uuid not null references evalgate.profiles on delete cascade,
    is_open boolean not null default true,
    name text not null default 'My project',
    forbidden_keywords text[] not null default '{}',
    created_at timestamptz not null default now(),
    unique (owner, is_open)
);

alter table evalgate.patches enable row level security;
alter table evalgate.project_tables enable row level security;
alter table evalgate.profiles enable row level security;
alter table evalgate.projects enable row level security;

create policy everyone on evalgate.patches for select to authenticated using (true);
create policy everyone on evalgate.project_tables for select to authenticated using (true);
create policy own_select on evalgate.profiles for select to authenticated
    using (id = (select auth.uid()));
create policy own_insert on evalgate.profiles for insert to authenticated
    with check (id = (select auth.uid()));
create policy own_select on evalgate.projects for select to authenticated
    using (owner = (select auth.uid()));
create policy own_insert on evalgate.projects for insert to authenticated
    with check (owner = (select auth.uid()));
create policy own_update on evalgate.projects for update to authenticated
    using (owner = (select auth.uid()));

revoke all on all tables in schema evalgate from public, anon, authenticated;
grant select on all tables in schema evalgate to authenticated;
grant insert (id) on evalgate.profiles to authenticated;
grant insert (owner), update (name, forbidden_keywords) on evalgate.projects to authenticated;

-- In a query, write `(select my_project())`: it then runs once, not once a row.
create function evalgate.my_project() returns uuid
language plpgsql stable set search_path = evalgate as $$
begin
    return (select id from projects where owner = (select auth.uid()) and is_open);
end $$;

-- The caller's project, after waiting for its other writers.
create function evalgate.lock_project() returns uuid
language plpgsql set search_path = evalgate as $$
begin
    perform pg_advisory_xact_lock(hashtextextended(auth.uid()::text, 0));
    return my_project();
end $$;

-- Confines a table to its project's owner, grants exactly `privileges`, and adds it to backups.
create procedure evalgate.secure_table(
    table_name text, privileges text, backed_up boolean default true
)
language plpgsql set search_path = evalgate as $$
declare
    command text;
begin
    execute format('alter table %I enable row level security', table_name);
    -- A policy for each privilege, so that a grant made by mistake opens nothing.
    for command in
        select (regexp_matches(privileges, '\m(select|insert|update|delete)\M', 'g'))[1]
    loop
        execute format(
            'create policy own_%2$s on %1$I for %2$s to authenticated '
            '%3$s (project_id = (select my_project()))',
            table_name, command, case command when 'insert' then 'with check' else 'using' end);
    end loop;
    execute format('revoke all on %I from public, anon, authenticated', table_name);
    execute format('grant %s on %I to authenticated', privileges, table_name);
    if backed_up then
        insert into project_tables select count(*), table_name from project_tables;
    end if;
end $$;

-- Records the patch, and lets only signed-in users call EvalGate's functions. Those are told from
-- any others in `public` by their search path.
create procedure evalgate.finish_patch(patch_number integer, patch_name text)
language plpgsql set search_path = evalgate as $$
declare
    routine record;
begin
    for routine in
        select oid::regprocedure as signature, prokind from pg_proc
        where pronamespace = 'evalgate'::regnamespace or 'search_path=evalgate' = any(proconfig)
    loop
        execute format(
            'revoke all on routine %s from public, anon, authenticated', routine.signature);
        if routine.prokind = 'f' then
            execute format('grant execute on function %s to authenticated', routine.signature);
        end if;
    end loop;
    insert into patches (number, name) values (patch_number, patch_name);
    notify pgrst, 'reload schema';
end $$;

create function public.applied_patches() returns json
language sql stable set search_path = evalgate as $$
    select json_agg(number order by number) from patches
$$;

create function public.get_project() returns json
language sql stable set search_path = evalgate as $$
    select json_build_object('id', id, 'name', name, 'forbidden_keywords', forbidden_keywords)
    from projects where id = (select my_project())
$$;

-- Called at every sign-in, so an account older than these patches gets its project too.
create function public.open_project() returns json
language plpgsql set search_path = evalgate as $$
begin
    if my_project() is null then
        insert into profiles (id) values (auth.uid()) on conflict do nothing;
        insert into projects (owner) values (auth.uid()) on conflict do nothing;
    end if;
    return public.get_project();
end $$;

call evalgate.finish_patch(1, 'projects');
