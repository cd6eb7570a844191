//! The latest build's news, for the pages that wait for it.

use crate::build::Report;
use crate::diagnostic::Diagnostic;
use serde::Serialize;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, SystemTime};

#[derive(Default)]
pub struct Status {
    news: Mutex<News>,
    arrived: Condvar,
}

#[derive(Clone, Default, Serialize)]
pub struct News {
    /// Differs for each build, across restarts too. Empty before the first.
    pub build: String,
    pub problems: Vec<Problem>,
    pub has_drift_report: bool,
}

#[derive(Clone, Serialize)]
pub struct Problem {
    /// The slug of its post, if it has one.
    pub post: Option<String>,
    pub text: String,
}

impl News {
    pub fn problems_of(report: &Report) -> Vec<Problem> {
        let of_posts = report
            .posts
            .iter()
            .flat_map(|post| post.problems.iter().map(|problem| (Some(&post.slug), problem)));
        let all = of_posts.chain(report.problems.iter().map(|problem| (None, problem)));
        let shown = |(post, problem): (Option<&String>, &Diagnostic)| Problem {
            post: post.cloned(),
            text: problem.to_terminal("", false),
        };
        all.filter(|(_, problem)| problem.fails()).map(shown).collect()
    }
}

impl Status {
    pub fn publish(&self, report: &Report) {
        let build = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        *self.news.lock().unwrap() = News {
            build,
            problems: News::problems_of(report),
            has_drift_report: report.drift_report.is_some(),
        };
        self.arrived.notify_all();
    }

    /// The news of any build but `seen`, or after `patience` whatever there is.
    pub fn after(&self, seen: &str, patience: Duration) -> News {
        let is_old = |news: &mut News| news.build.is_empty() || news.build == seen;
        self.arrived
            .wait_timeout_while(self.news.lock().unwrap(), patience, is_old)
            .unwrap()
            .0
            .clone()
    }
}
