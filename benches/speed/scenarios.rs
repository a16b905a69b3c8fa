//! Loading a large project, and running saved scenarios on it.

use policy_studio::analysis::scenarios::{self, Case, Saved};
use policy_studio::model::Run;

use crate::case::Filter;
use crate::commands::call;
use crate::meter::{median, repeated, thread_ms};
use crate::report::{Report, heading, number, row};
use crate::support::generate::{Size, load};

const COUNT: usize = 1000;

pub fn run(filter: &Filter, report: &mut Report) {
    heading("Scenarios without hooks: ms of CPU", ["Project", "Load", "Read and run 1,000"]);
    for case in filter.cases().into_iter().filter(|case| case.size == "large") {
        let mut files = case.generate(|size| Size { hooks: 0, ..size }).files();
        let agents = load(case.dialect, files.clone()).policy.agents();
        let entry = |n: usize| {
            let ((tool, input), subject) = (call(case.dialect, n), &agents[n % agents.len()].subject);
            let mut entry =
                serde_json::json!({ "name": n.to_string(), "tool": tool, "input": input, "expect": "blocked" });
            entry.as_object_mut().unwrap().append(serde_json::json!(subject).as_object_mut().unwrap());
            entry
        };
        let file = serde_json::json!({ "version": 1, "scenario": (0..COUNT).map(entry).collect::<Vec<_>>() });
        files.insert(scenarios::FILE.name.to_owned(), toml::to_string(&file).unwrap());

        let runs = repeated(|| {
            let files = files.clone();
            let (loading, project) = thread_ms(|| load(case.dialect, files));
            let (running, played) = thread_ms(|| {
                let saved = Saved::read(&project.files);
                let cases = saved.scenarios.iter().map(|it| Case { scenario: it.scenario.clone(), ..Case::default() });
                cases.filter_map(|case| scenarios::check(&project, case, &Run::default().briefly()).result).count()
            });
            assert_eq!(played, COUNT, "{:?}", Saved::read(&project.files).problems.first());
            [loading, running]
        });
        let [loading, running] = [0, 1].map(|index| median(runs.iter().map(|run| run[index])));
        row(case, [number(loading), report.at_most("1,000 scenarios without hooks: 100 ms", 100.0, running)]);
    }
}
