//! The solutions for lessons 14 to 16 agree with the core crate's classifiers.

use foml::prelude::*;

use crate::against_the_crate::for_many_inputs;

#[test]
fn the_log_odds_are_those_of_the_shared_gaussian_model() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, labels) = crate::log_odds::grading::input_unequal(random, size);
        let (w, w_0) = crate::log_odds::log_odds(&x, &labels);
        let model = GaussianClasses::shared().fit(&x, &Labels::new(&labels))?;
        let w_tilde = model.linear_discriminant()?.w_tilde();
        assert_close!(w.insert_row(0, w_0), w_tilde.column(1) - w_tilde.column(0));
        Ok(())
    })
}

#[test]
fn the_least_cost_is_at_a_point_of_the_roc_curve() -> Result<()> {
    for_many_inputs(|random, size| {
        let (scores, positive, share, miss) =
            crate::operating_point::grading::input_tied(random, size);
        let roc = Roc::new(&Labels::new(&positive), "true", &scores)?;
        let costs = roc.true_positive_rates.map(|r| share * miss * (1.0 - r))
            + roc.false_positive_rates * (1.0 - share);
        let least = crate::operating_point::least_cost(&scores, &positive, share, miss);
        assert_close!(least, costs.min());
        Ok(())
    })
}

#[test]
fn missing_features_give_bayes_rule_on_the_marginals() -> Result<()> {
    for_many_inputs(|random, size| {
        let (priors, means, covariances, x) =
            crate::missing_features::grading::input_several(random, size);
        let seen: Vec<usize> = (0..x.len()).filter(|&i| x[i].is_some()).collect();
        let values = Matrix::from_iterator(1, seen.len(), x.iter().flatten().copied());
        let mut densities = Matrix::zeros(1, priors.len());
        for (k, covariance) in covariances.iter().enumerate() {
            let class = Gaussian::new(&means.row(k).transpose(), covariance)?;
            densities[k] = class.marginal(&seen)?.density(&values)?[0];
        }
        assert_close!(
            crate::missing_features::posteriors(&priors, &means, &covariances, &x),
            bayes_rule(&densities, &priors)?
        );
        Ok(())
    })
}

#[test]
fn the_templates_are_those_of_naive_bayes() -> Result<()> {
    for_many_inputs(|random, size| {
        let (x, labels, classes, s) = crate::templates::grading::input_laplace(random, size);
        let settings = NaiveBayes::bernoulli().smoothing(s);
        assert_close!(
            crate::templates::templates(&x, &labels, classes, s),
            settings.fit(&x, &Labels::new(&labels))?.templates()?
        );
        Ok(())
    })
}

#[test]
fn the_log_posteriors_are_the_logs_of_the_softmax() -> Result<()> {
    for_many_inputs(|random, size| {
        let a = crate::log_sum_exp::grading::input_levels(random, size);
        let logs = crate::log_sum_exp::log_posteriors(&a);
        assert_close!(logs, softmax(&a)?.map(f64::ln));
        Ok(())
    })
}

#[test]
fn the_spam_filter_uses_the_mode_of_a_dirichlet_posterior() -> Result<()> {
    for_many_inputs(|random, size| {
        let (counts, spam, s, message) = crate::word_counts::grading::input_long(random, size);
        let labels = Labels::new(&spam);
        let mut activations = Categorical::fit(&labels)?.probabilities().map(f64::ln);
        for k in 0..2 {
            let alpha = (counts.transpose() * labels.indicator(k)).add_scalar(s + 1.0);
            activations[k] += message.dot(&Dirichlet::new(&alpha)?.mode()?.map(f64::ln));
        }
        assert_close!(
            crate::word_counts::spam_log_odds(&counts, &spam, s, &message),
            activations[1] - activations[0]
        );
        Ok(())
    })
}

#[test]
fn fishers_direction_is_the_crates() -> Result<()> {
    for_many_inputs(|random, size| {
        let (first, second) = crate::fisher::grading::input_unequal(random, size);
        let labels = Labels::repeated(&[("a", first.nrows()), ("b", second.nrows())]);
        let model = Fisher::new().fit(&stack_rows(&[&first, &second])?, &labels)?;
        let direction = crate::fisher::fisher_direction(&first, &second);
        assert_close!(direction, model.direction());
        Ok(())
    })
}

#[test]
fn the_vote_is_that_of_a_committee_with_the_same_rules() -> Result<()> {
    for_many_inputs(|random, size| {
        let (rules, classes, x) = crate::vote::grading::input_four(random, size);
        // The committee takes its pairs in the order (0, 1), (0, 2), (1, 2), (0, 3), …
        let mut members = [0, 1, 3, 2, 4, 5].into_iter().map(|row| {
            let w_tilde = rules.row(row).transpose() * dmatrix![0.0, 1.0];
            LinearDiscriminant::new(&w_tilde, &["false", "true"])
        });
        let (points, labels) = (Matrix::zeros(classes, 2), Labels::new(0..classes));
        let committee =
            Committee::one_versus_one(&points, &labels, |_, _| members.next().unwrap())?;
        assert_eq!(
            crate::vote::vote(&rules, classes, &x),
            committee.decide(&x)?
        );
        Ok(())
    })
}

#[test]
fn the_crossing_holds_just_the_steps_at_which_the_class_is_predicted() -> Result<()> {
    for_many_inputs(|random, size| {
        let (w_tilde, a, b, k) = crate::crossing::grading::input_through(random, size);
        let stretch = crate::crossing::crossing(&w_tilde, &a, &b, k);
        let names = &["a", "b", "c", "d", "e"][..w_tilde.ncols()];
        let model = LinearDiscriminant::new(&w_tilde, names)?;
        for _ in 0..100 {
            let s = random.uniform(0.0, 1.0);
            let point = Matrix::from_rows(&[(&a + (&b - &a) * s).transpose()]);
            let inside = stretch.is_some_and(|(enter, leave)| enter < s && s < leave);
            assert_eq!(model.predict(&point)?.indices()[0] == k, inside);
        }
        Ok(())
    })
}
