//! How each locked package is reached from the project.

use std::collections::VecDeque;

use smith_finding::Scope;

use crate::manifest::Dependency;

/// Gives each transitive dependency its parent on a shortest path, and its scope if it has none.
///
/// Production roots go first, so a package that both kinds need counts as production.
pub(crate) fn trace(dependencies: &mut [Dependency]) {
    for root in dependencies.iter_mut().filter(|dependency| dependency.is_direct()) {
        root.parent = None;
    }
    let mut reached = vec![false; dependencies.len()];
    for scope in [Some(Scope::Production), None, Some(Scope::Development)] {
        let mut queue: VecDeque<_> = (0..dependencies.len())
            .filter(|&index| !reached[index] && dependencies[index].is_direct())
            .filter(|&index| dependencies[index].scope == scope)
            .collect();
        for &root in &queue {
            reached[root] = true;
        }
        while let Some(parent) = queue.pop_front() {
            for child in dependencies[parent].needs.clone() {
                if std::mem::replace(&mut reached[child], true) {
                    continue;
                }
                let dependency = &mut dependencies[child];
                if dependency.is_direct() {
                    // A development tool that a production package also needs does ship.
                    dependency.scope = scope;
                } else {
                    dependency.parent = Some(parent);
                    dependency.scope = dependency.scope.or(scope);
                }
                queue.push_back(child);
            }
        }
    }
}
