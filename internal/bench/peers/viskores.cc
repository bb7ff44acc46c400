// Viskores' advection worklet on its OpenMP device. It is compiled here, for this processor, and called without
// the filter round it, which also routes particles between blocks.
#include <omp.h>
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/cont/RuntimeDeviceInformation.h>
#include <viskores/cont/RuntimeDeviceTracker.h>
#include <viskores/filter/flow/worklet/Analysis.h>
#include <viskores/filter/flow/worklet/Field.h>
#include <viskores/filter/flow/worklet/GridEvaluators.h>
#include <viskores/filter/flow/worklet/ParticleAdvectionWorklets.h>
#include <viskores/filter/flow/worklet/RK4Integrator.h>
#include <viskores/filter/flow/worklet/Stepper.h>
#include <viskores/filter/flow/worklet/Termination.h>

#include <cstdio>
#include <exception>

#include "peer.h"

namespace {

namespace cont = viskores::cont;
namespace flow = viskores::worklet::flow;
using viskores::Particle;
using viskores::Vec3f;
using Field = flow::VelocityField<cont::ArrayHandle<Vec3f>>;
using Evaluator = flow::GridEvaluator<Field>;
using Stepper = flow::Stepper<flow::RK4Integrator<Evaluator>, Evaluator>;

static_assert(sizeof(Vec3f) == 3 * sizeof(float), "Viskores must be built for single precision");

template <typename Analysis>
double advect(const work &job, Analysis analysis, Vec3f *ends, int32_t *taken) {
  const auto vectors = cont::make_ArrayHandle(reinterpret_cast<const Vec3f *>(job.vectors),
                                              job.nodes * job.nodes * job.nodes, viskores::CopyFlag::Off);
  const auto grid = cont::DataSetBuilderUniform::Create(viskores::Id3(job.nodes));
  const Stepper stepper(Evaluator(grid, Field(vectors)), job.step);
  cont::ArrayHandle<Particle> particles;
  particles.Allocate(job.count);
  const auto seeds = particles.WritePortal();
  for (viskores::Id i = 0; i < job.count; i++) seeds.Set(i, Particle(reinterpret_cast<const Vec3f *>(job.seeds)[i], i));

  const double start = omp_get_wtime();
  flow::ParticleAdvection().Run(stepper, particles, flow::NormalTermination(job.steps), analysis);
  const double seconds = omp_get_wtime() - start;

  const auto results = analysis.Particles.ReadPortal();
  for (viskores::Id i = 0; i < job.count; i++) {
    ends[i] = results.Get(i).GetPosition();
    taken[i] = static_cast<int32_t>(results.Get(i).GetNumberOfSteps());
  }
  return seconds;
}

} // namespace

double trace(const work *job, float *ends, int32_t *taken) try {
  [[maybe_unused]] static const auto once = cont::Initialize();
  const cont::DeviceAdapterTagOpenMP device;
  cont::GetRuntimeDeviceTracker().ForceDevice(device);
  cont::RuntimeDeviceInformation().GetRuntimeConfiguration(device).SetThreads(job->threads);
  auto *points = reinterpret_cast<Vec3f *>(ends);
  if (job->whole_lines) return advect(*job, flow::StreamlineAnalysis<Particle>(job->steps), points, taken);
  return advect(*job, flow::NoAnalysis<Particle>(), points, taken);
} catch (const std::exception &error) {
  std::fprintf(stderr, "Viskores: %s\n", error.what());
  return -1;
}
