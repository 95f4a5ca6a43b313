// Forward kinematics with Pinocchio: prints nanoseconds a pose, and writes the poses.
// Usage: fk_pinocchio ROBOT.urdf TIP JOINTS.f64 POSES.f64
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

#include <pinocchio/algorithm/frames.hpp>
#include <pinocchio/algorithm/kinematics.hpp>
#include <pinocchio/parsers/urdf.hpp>

int main(int argc, char **argv) {
  if (argc != 5) return 2;
  pinocchio::Model model;
  pinocchio::urdf::buildModel(argv[1], model);
  pinocchio::Data data(model);
  const auto tip = model.getFrameId(argv[2]);

  std::vector<double> joints(std::filesystem::file_size(argv[3]) / sizeof(double));
  std::ifstream(argv[3], std::ios::binary)
      .read(reinterpret_cast<char *>(joints.data()), joints.size() * sizeof(double));
  const size_t count = joints.size() / model.nq;
  std::vector<pinocchio::SE3> poses(count, pinocchio::SE3::Identity());

  Eigen::VectorXd q(model.nq);
  const auto start = std::chrono::steady_clock::now();
  for (size_t row = 0; row < count; ++row) {
    q = Eigen::Map<Eigen::VectorXd>(&joints[row * model.nq], model.nq);
    pinocchio::forwardKinematics(model, data, q);
    poses[row] = pinocchio::updateFramePlacement(model, data, tip);
  }
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  std::printf("%f\n", took.count() / count);

  std::ofstream out(argv[4], std::ios::binary);
  for (const auto &pose : poses) {
    out.write(reinterpret_cast<const char *>(pose.translation().data()), 3 * sizeof(double));
    out.write(reinterpret_cast<const char *>(pose.rotation().data()), 9 * sizeof(double));
  }
}
