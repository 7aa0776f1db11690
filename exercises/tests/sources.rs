//! Every exercise's source as a module.

#[path = "../../kit/harness/author.rs"]
pub mod author;
#[path = "../../kit/harness/recorder.rs"]
pub mod recorder;

mod against_the_crate;
mod generative_and_discriminants;
mod perceptron_to_network;
mod regression_and_whitening;

#[path = "../05-maximum-likelihood/2-batch-averages.rs"]
pub mod batch_averages;
#[path = "../04-probability/1-bayes-rule.rs"]
pub mod bayes_rule;
#[path = "../11-bias-variance/3-blend.rs"]
pub mod blend;
#[path = "../17-least-squares-classification/2-boundary.rs"]
pub mod boundary;
#[path = "../07-basis-regression/3-broken-line.rs"]
pub mod broken_line;
#[path = "../00-start-here/2-centre.rs"]
pub mod centre_columns;
#[path = "../01-learning-from-data/2-choose-degree.rs"]
pub mod choose_degree;
#[path = "../21-pca/2-compress.rs"]
pub mod compress;
#[path = "../03-matrix-derivatives/3-constrained-minimum.rs"]
pub mod constrained_minimum;
#[path = "../19-logistic-regression/1-cross-entropy.rs"]
pub mod cross_entropy;
#[path = "../16-discriminants/3-crossing.rs"]
pub mod crossing;
#[path = "../10-regularisation/2-elastic-net.rs"]
pub mod elastic_net;
#[path = "../02-linear-algebra/1-extremes.rs"]
pub mod extremes;
#[path = "../06-map-and-bayes/3-fair-coin.rs"]
pub mod fair_coin;
#[path = "../16-discriminants/1-fisher.rs"]
pub mod fisher;
#[path = "../05-maximum-likelihood/1-fit-gaussian.rs"]
pub mod fit_gaussian;
#[path = "../20-learned-bases/1-forward.rs"]
pub mod forward;
#[path = "../07-basis-regression/1-gaussian-design.rs"]
pub mod gaussian_design;
#[path = "../11-bias-variance/2-how-many-neighbours.rs"]
pub mod how_many_neighbours;
#[path = "../21-pca/3-inner-products.rs"]
pub mod inner_products;
#[path = "../09-gradient-descent/2-jump-ahead.rs"]
pub mod jump_ahead;
#[path = "../18-perceptron/3-kernel.rs"]
pub mod kernel;
#[path = "../21-pca/1-leading-component.rs"]
pub mod leading_component;
#[path = "../10-regularisation/3-leak.rs"]
pub mod leak;
#[path = "../13-decision-theory/1-least-risk.rs"]
pub mod least_risk;
#[path = "../08-least-squares-geometry/3-leave-one-out.rs"]
pub mod leave_one_out;
#[path = "../08-least-squares-geometry/2-leverage.rs"]
pub mod leverage;
#[path = "../14-generative-continuous/1-log-odds.rs"]
pub mod log_odds;
#[path = "../15-generative-discrete/2-log-sum-exp.rs"]
pub mod log_sum_exp;
#[path = "../02-linear-algebra/2-log-volume.rs"]
pub mod log_volume;
#[path = "../01-learning-from-data/1-mark-a-curve.rs"]
pub mod mark_a_curve;
#[path = "../12-bayesian-regression/3-measure-next.rs"]
pub mod measure_next;
#[path = "../02-linear-algebra/3-missing-correlation.rs"]
pub mod missing_correlation;
#[path = "../14-generative-continuous/3-missing-features.rs"]
pub mod missing_features;
#[path = "../04-probability/2-missing-value.rs"]
pub mod missing_value;
#[path = "../18-perceptron/2-mistake-bound.rs"]
pub mod mistake_bound;
#[path = "../09-gradient-descent/3-momentum.rs"]
pub mod momentum;
#[path = "../00-start-here/3-nearest.rs"]
pub mod nearest_row;
#[path = "../01-learning-from-data/3-neighbours.rs"]
pub mod neighbours;
#[path = "../13-decision-theory/3-new-loss.rs"]
pub mod new_loss;
#[path = "../19-logistic-regression/2-newton-step.rs"]
pub mod newton_step;
#[path = "../07-basis-regression/2-noise-levels.rs"]
pub mod noise_levels;
#[path = "../22-whitening/2-novelty.rs"]
pub mod novelty;
#[path = "../09-gradient-descent/1-one-epoch.rs"]
pub mod one_epoch;
#[path = "../17-least-squares-classification/1-one-of-k.rs"]
pub mod one_of_k;
#[path = "../14-generative-continuous/2-operating-point.rs"]
pub mod operating_point;
#[path = "../08-least-squares-geometry/1-projection.rs"]
pub mod projection;
#[path = "../17-least-squares-classification/3-rare-class.rs"]
pub mod rare_class;
#[path = "../22-whitening/3-recolour.rs"]
pub mod recolour;
#[path = "../20-learned-bases/2-rectified.rs"]
pub mod rectified;
#[path = "../10-regularisation/1-ridge.rs"]
pub mod ridge;
#[path = "../13-decision-theory/2-second-opinions.rs"]
pub mod second_opinions;
#[path = "../20-learned-bases/3-sensitivity.rs"]
pub mod sensitivity;
#[path = "../06-map-and-bayes/2-sensors.rs"]
pub mod sensors;
#[path = "../00-start-here/1-share-above.rs"]
pub mod share_above;
#[path = "../06-map-and-bayes/1-smoothing.rs"]
pub mod smoothing;
#[path = "../11-bias-variance/1-split-the-error.rs"]
pub mod split_the_error;
#[path = "../05-maximum-likelihood/3-still-running.rs"]
pub mod still_running;
#[path = "../19-logistic-regression/3-temperature.rs"]
pub mod temperature;
#[path = "../15-generative-discrete/1-templates.rs"]
pub mod templates;
#[path = "../18-perceptron/1-train.rs"]
pub mod train;
#[path = "../12-bayesian-regression/1-update.rs"]
pub mod update;
#[path = "../03-matrix-derivatives/2-volume-gradient.rs"]
pub mod volume_gradient;
#[path = "../16-discriminants/2-vote.rs"]
pub mod vote;
#[path = "../12-bayesian-regression/2-weigh-the-models.rs"]
pub mod weigh_the_models;
#[path = "../03-matrix-derivatives/1-weighted-gradient.rs"]
pub mod weighted_gradient;
#[path = "../04-probability/3-whole-population.rs"]
pub mod whole_population;
#[path = "../15-generative-discrete/3-word-counts.rs"]
pub mod word_counts;
#[path = "../22-whitening/1-zca.rs"]
pub mod zca;

#[test]
fn every_source_is_a_module_of_this_file() {
    let entries = |folder| std::fs::read_dir(folder).into_iter().flatten().flatten();
    for lesson in entries(env!("CARGO_MANIFEST_DIR").into()) {
        for source in entries(lesson.path()) {
            let (lesson, source) = (lesson.file_name(), source.file_name().display().to_string());
            if source.starts_with(char::is_numeric) && source.ends_with(".rs") {
                let line = format!("#[path = \"../{}/{source}\"]", lesson.display());
                assert!(
                    include_str!("sources.rs").contains(&line),
                    "add `{line} pub mod …;` to {}",
                    file!()
                );
            }
        }
    }
}
