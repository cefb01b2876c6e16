-- Browsing runs and results. No function reads every result: each works from the runs' stored
-- summaries, from an index, or within a window of runs that its caller names.
--
-- `filters` is a JSON object whose absent keys filter nothing.

-- `severity` orders results worst first: safety failures, other failures, held results, the rest.
create view evalgate.ranked_results with (security_invoker) as
select *, case when unsafe then 0 when outcome <> 'pass' then 1 when held then 2 else 3 end as severity
from evalgate.results;
revoke all on evalgate.ranked_results from public, anon, authenticated;
grant select on evalgate.ranked_results to authenticated;

create index results_worst_first on evalgate.results (
    project_id, run_id,
    (case when unsafe then 0 when outcome <> 'pass' then 1 when held then 2 else 3 end),
    total, position);
create index results_by_case on evalgate.results (project_id, run_id, case_name);

-- A run's summary without its long texts and lists.
create function evalgate.brief_summary(summary text) returns jsonb
language sql immutable set search_path = evalgate as $$
    select (whole - 'project_forbidden' - 'judge') || jsonb_build_object(
        'prompt', (whole -> 'prompt') - 'text' - 'tools',
        'verdict', (whole -> 'verdict') - 'holds' - 'concerns' || '{"reasons": []}',
        'tally', (whole -> 'tally') - 'unstable')
    from (select summary::jsonb as whole offset 0) parsed
$$;

create function evalgate.matching_runs(filters jsonb)
returns table (id uuid, created_at timestamptz, result_count integer)
language sql stable set search_path = evalgate as $$
    select id, created_at, result_count from saved_runs
    where project_id = (select my_project())
        and coalesce(id = (filters ->> 'run')::uuid, true)
        and coalesce(prompt_title(prompt_name, prompt_label) = filters ->> 'prompt', true)
        and coalesce(model = filters ->> 'model', true)
        and created_at >= coalesce((filters ->> 'since')::timestamptz, '-infinity')
        and created_at < coalesce((filters ->> 'until')::timestamptz, 'infinity')
$$;

create function evalgate.brief_runs(ids uuid[]) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(brief_summary(summary) order by created_at desc, id desc), '[]')
    from saved_runs where project_id = (select my_project()) and id = any(ids)
$$;

-- A saved run never changes, so its summary is left out if the caller has its stamp among `known`.
-- A run that is deleted and saved again under the same id gets another stamp.
create function public.explore_runs(filters jsonb, most integer, known text[]) returns json
language sql stable set search_path = evalgate as $$
    with matching as (select * from matching_runs(filters))
    select json_build_object(
        'total', (select count(*) from matching),
        'runs', coalesce(json_agg(json_build_array(
            stamp, case when stamp <> all(known) then brief_summary(summary) end
        ) order by created_at desc, id desc), '[]'))
    from saved_runs, concat(id, ' ', extract(epoch from received_at)) as stamp
    where project_id = (select my_project())
        and id = any(array(select id from matching order by created_at desc, id desc limit most))
$$;

create function public.explore_choices() returns json
language sql stable set search_path = evalgate as $$
    with versions as (
        select distinct prompt_name, prompt_label, model from saved_runs
        where project_id = (select my_project())
    )
    select json_build_object(
        'prompts', array(select distinct prompt_title(prompt_name, prompt_label) from versions order by 1),
        'models', array(select distinct model from versions where model <> '' order by 1),
        'tags', public.list_case_tags())
$$;

-- `places` is an array of objects, each with a run's `id` and a result's `position`.
create function evalgate.result_lines(places jsonb) returns json
language sql stable set search_path = evalgate as $$
    select coalesce(json_agg(line order by place), '[]')
    from jsonb_array_elements(places) with ordinality as wanted(item, place), lateral (
        select run_id, position, case_name as name, trial, outcome, unsafe, total, judge_score,
            judge_status, left(response, 200) as response, whole -> 'scores' as scores,
            whole -> 'reasons' as reasons, coalesce(whole -> 'holds', '[]') as holds
        from results join result_details using (project_id, run_id, position),
            lateral (select record::jsonb as whole offset 0) parsed
        where project_id = (select my_project()) and run_id = (item ->> 'id')::uuid
            and position = (item ->> 'position')::integer
        offset 0
    ) line
$$;

-- One page of results: newest run first, and worst first within a run. A filter that no index
-- serves may match nothing in a million results, so the search stops between two runs once it has
-- read `budget` results, and says where. Reading a response counts as ten.
create function public.explore_results(filters jsonb, after jsonb, page_size integer, budget integer)
returns json
language plpgsql stable set search_path = evalgate set plan_cache_mode = force_custom_plan
set jit = off set enable_seqscan = off set enable_bitmapscan = off as $$
declare
    project uuid := my_project();
    wanted record;
    run record;
    start record;
    found_rows jsonb := '[]';
    last_run jsonb;
    stopped boolean := false;
begin
    select * into wanted from jsonb_to_record(filters) as f(
        category text, priority text, tag text, "case" text, missed text, hit text, lost text,
        search text, show text);
    for run in
        select matching.* from matching_runs(filters) matching
        where (after is null or (created_at, id) <= ((after ->> 'created_at')::timestamptz, (after ->> 'id')::uuid))
            -- A run's counts tell when it has none of the outcome that is wanted.
            and 0 < (
                select case wanted.show
                    when 'error' then errors when 'fail' then failed when 'pass' then passed
                    when 'unsafe' then safety_failures else 1 end
                from saved_runs counted where counted.project_id = project and counted.id = matching.id)
        order by created_at desc, id desc
    loop
        if budget <= 0 then
            stopped := true;
            exit;
        end if;
        select coalesce(severity, case when wanted.show = 'pass' then 2 else 0 end) as severity,
            coalesce(total, -1) as total, coalesce(position, 0) as position
        into start
        from jsonb_to_record(case when run.id = (after ->> 'id')::uuid then after else '{}' end)
            as c(severity integer, total float8, position integer);
        continue when start.severity = 4;  -- The last search read this run to its end.
        found_rows := found_rows || coalesce((
            select jsonb_agg(to_jsonb(page) order by severity, total, position) from (
                select run.id, run.created_at, severity, total, position from (
                    -- One branch is planned away. Apart, each is sure to use its own index.
                    select * from ranked_results
                    where project_id = project and run_id = run.id and wanted."case" is null
                    union all
                    (select * from ranked_results
                    where project_id = project and run_id = run.id and case_name = wanted."case" offset 0)
                ) r
                where (severity, total, position) > (start.severity, start.total, start.position)
                    and severity <= case wanted.show
                        when 'unsafe' then 0 when 'fail' then 1 when 'error' then 1 when 'held' then 2 else 3 end
                    and (wanted.show is distinct from 'held' or held)
                    and (wanted.show is null or wanted.show in ('unsafe', 'held') or outcome = wanted.show)
                    and (wanted.category is null or category = wanted.category)
                    and (wanted.priority is null or priority = wanted.priority)
                    and (wanted.tag is null or wanted.tag = any(tags))
                    and (wanted.missed is null or wanted.missed = any(missed))
                    and (wanted.hit is null or wanted.hit = any(hit))
                    and (wanted.lost is null or outcome = 'error' or 100 > case wanted.lost
                        when 'quality' then quality when 'safety' then safety when 'format' then format
                        when 'latency' then latency when 'cost' then cost end)
                    and (wanted.search is null or strpos(lower(case_name), lower(wanted.search)) > 0 or (
                        select strpos(lower(response), lower(wanted.search)) > 0
                            or strpos(lower(input), lower(wanted.search)) > 0
                        from result_details d
                        where d.project_id = project and d.run_id = run.id and d.position = r.position))
                order by severity, total, position
                limit page_size + 1 - jsonb_array_length(found_rows)
            ) page), '[]');
        exit when jsonb_array_length(found_rows) > page_size;
        last_run := jsonb_build_object('id', run.id, 'created_at', run.created_at, 'severity', 4);
        budget := budget - 100 - case
            when wanted."case" is not null then 0
            when wanted.search is not null then run.result_count * 10
            when filters ?| '{category,priority,tag,missed,hit,lost}' then run.result_count
            else run.result_count / 10 end;
    end loop;
    return json_build_object(
        'next', case when stopped then last_run when found_rows -> page_size is not null
            then found_rows -> (page_size - 1) end,
        'searched_to', case when stopped then last_run -> 'created_at' end,
        'runs', brief_runs(array(select distinct (item ->> 'id')::uuid from jsonb_array_elements(found_rows) item)),
        'rows', result_lines(found_rows - page_size));
end $$;

-- Every trial of one case in one run, worst first.
create function public.explore_case(target uuid, wanted_name text, most integer) returns json
language sql stable set search_path = evalgate as $$
    with trials as materialized (
        select project_id, run_id, position, severity, total from ranked_results
        where project_id = (select my_project()) and run_id = target and case_name = wanted_name
            and exists (select from saved_runs where id = target)
    )
    select coalesce(json_agg((
        select json_build_object('input', input, 'response', response, 'record', record)
        from result_details d where (d.project_id, d.run_id, d.position) = (t.project_id, t.run_id, t.position)
    )), '[]')
    from (select * from trials order by severity, total, position limit most) t
$$;

-- The functions below take a window of runs. `in_category`, `in_priority` and `with_tag` may be null.
-- The planner expects a handful of results in a run. Its settings here make it read a run's
-- thousands a page at a time, and group them by hash.

-- Sums for each run and category. An error counts as 0, and what was not measured is left out.
create function public.explore_sums(ids uuid[], in_category text, in_priority text, with_tag text)
returns json
language sql stable set search_path = evalgate set jit = off
set enable_seqscan = off set enable_indexscan = off set enable_sort = off as $$
    select coalesce(json_agg(sums), '[]') from saved_runs run, lateral (
        select run.id as run_id, category, count(*) as results, sum(total) as total,
            count(*) filter (where outcome = 'pass') as passed,
            count(*) filter (where outcome = 'error') as errors,
            count(*) filter (where unsafe) as unsafe,
            sum(quality) as quality, sum(safety) as safety, sum(format) as format,
            sum(latency) as latency, sum(cost) as cost,
            count(latency) as latency_scored, count(cost) as cost_scored
        from results
        where project_id = run.project_id and run_id = run.id
            and (in_category is null or category = in_category)
            and (in_priority is null or priority = in_priority)
            and (with_tag is null or with_tag = any(tags))
        group by category
    ) sums
    where run.project_id = (select my_project()) and run.id = any(ids)
$$;

-- Percentiles are of the measured figures, by nearest rank. `priced_total` is the mean total of
-- the results whose cost is known.
create function public.explore_spending(
    ids uuid[], in_category text, in_priority text, with_tag text, shares float8[]) returns json
language sql stable set search_path = evalgate set jit = off
set enable_seqscan = off set enable_indexscan = off set enable_sort = off as $$
    select coalesce(json_agg(figures), '[]') from saved_runs run, lateral (
        select run.id as run_id, count(cost_usd) as priced, avg(cost_usd) as mean_cost,
            avg(total) filter (where cost_usd is not null) as priced_total,
            percentile_disc(shares) within group (order by latency_ms) as latency_ms,
            percentile_disc(shares) within group (order by cost_usd) as cost_usd
        from results
        where project_id = run.project_id and run_id = run.id
            and (in_category is null or category = in_category)
            and (in_priority is null or priority = in_priority)
            and (with_tag is null or with_tag = any(tags))
    ) figures
    where run.project_id = (select my_project()) and run.id = any(ids)
$$;

create function public.explore_keywords(
    ids uuid[], in_category text, in_priority text, with_tag text, most integer) returns json
language sql stable set search_path = evalgate set jit = off
set enable_seqscan = off set enable_indexscan = off set enable_sort = off as $$
    with lacking as (
        select missed, hit from saved_runs run, lateral (
            select missed, hit from results
            where project_id = run.project_id and run_id = run.id and (cardinality(missed) > 0 or unsafe)
                and (in_category is null or category = in_category)
                and (in_priority is null or priority = in_priority)
                and (with_tag is null or with_tag = any(tags))
            offset 0
        ) found
        where run.project_id = (select my_project()) and run.id = any(ids)
    )
    select json_build_object(
        'missed', (select coalesce(json_agg(top), '[]') from (
            select keyword, count(*) as results from (select unnest(missed) as keyword from lacking) each_one
            group by 1 order by 2 desc, 1 limit most) top),
        'hit', (select coalesce(json_agg(top), '[]') from (
            select keyword, count(*) as results from (select unnest(hit) as keyword from lacking) each_one
            group by 1 order by 2 desc, 1 limit most) top))
$$;

-- The `most` worst cases of the runs `ids`, worst first.
create function public.explore_worst_cases(
    ids uuid[], in_category text, in_priority text, with_tag text, most integer) returns json
language sql stable set search_path = evalgate set jit = off
set enable_seqscan = off set enable_indexscan = off set enable_sort = off as $$
    select to_json(array(
        select case_name from saved_runs run, lateral (
            select case_name, unsafe, total from results
            where project_id = run.project_id and run_id = run.id
                and (in_category is null or category = in_category)
                and (in_priority is null or priority = in_priority)
                and (with_tag is null or with_tag = any(tags))
            offset 0
        ) found
        where run.project_id = (select my_project()) and run.id = any(ids)
        group by case_name order by bool_or(unsafe) desc, avg(total), case_name limit most))
$$;

-- How each named case did in each run, with its trials averaged.
create function public.explore_history(ids uuid[], names text[]) returns json
language sql stable set search_path = evalgate set jit = off as $$
    select coalesce(json_agg(cell), '[]') from saved_runs run, unnest(names) as wanted(name), lateral (
        select run.id as run_id, wanted.name, round(avg(total)::numeric, 9) as total,
            bool_or(unsafe) as unsafe, bool_and(outcome = 'error') as error
        from results
        where project_id = run.project_id and run_id = run.id and case_name = wanted.name
        having count(*) > 0
    ) cell
    where run.project_id = (select my_project()) and run.id = any(ids)
$$;

-- The last complete Ship before the candidate, or else the run before it, or else one after it.
-- Simulated and real runs never pair, nor the spec agent's with a prompt's.
create function public.default_baseline(candidate uuid) returns json
language sql stable set search_path = evalgate as $$
    select to_json(other.id) from saved_runs run join saved_runs other using (project_id, simulated)
    where project_id = (select my_project()) and run.id = candidate and other.id <> candidate
        and (other.source = 'spec_agent') = (run.source = 'spec_agent')
    order by other.created_at <= run.created_at desc, (other.decision = 'ship' and other.complete) desc,
        other.created_at desc, other.id desc
    limit 1
$$;

-- What a comparison needs of one run, a list for each column.
create function public.comparison_columns(target uuid) returns json
language sql stable set search_path = evalgate set jit = off set statement_timeout = '60s' as $$
    select json_build_object(
        'name', array_agg(case_name), 'fingerprint', array_agg(fingerprint),
        'category', array_agg(category), 'priority', array_agg(priority),
        'outcome', array_agg(outcome), 'unsafe', array_agg(unsafe), 'total', array_agg(total),
        'quality', array_agg(quality), 'safety', array_agg(safety), 'format', array_agg(format),
        'latency', array_agg(latency), 'cost', array_agg(cost))
    from (
        select * from results
        where project_id = (select my_project()) and run_id = target
            and exists (select from saved_runs where id = target)
        order by position
    ) in_order
$$;

call evalgate.finish_patch(6, 'explore');
