#include "attach/attach_form.hpp"

#include <imgui.h>

#include "attach/game_source.hpp"

namespace statelens::app {

void AttachForm::draw() {
  const ImGuiStyle& style = ImGui::GetStyle();
  const float button = ImGui::CalcTextSize("Attach").x + (2 * style.FramePadding.x);
  const float field = (ImGui::GetContentRegionAvail().x - button - (2 * style.ItemSpacing.x)) / 2;
  constexpr ImGuiInputTextFlags enter = ImGuiInputTextFlags_EnterReturnsTrue;

  ImGui::SetNextItemWidth(field);
  bool chosen = ImGui::InputTextWithHint("##address", "PORT or HOST:PORT", address_.data(), address_.size(), enter);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(field);
  chosen |= ImGui::InputTextWithHint("##token", "Token, if it asks for one", token_.data(), token_.size(),
                                     enter | ImGuiInputTextFlags_Password);
  ImGui::SameLine();
  if (ImGui::Button("Attach") || chosen) call();

  if (calling_) ImGui::TextDisabled("Calling %s...", calling_->name().c_str());
  if (error_.empty()) return;
  ImGui::PushStyleColor(ImGuiCol_Text, {0.9F, 0.3F, 0.25F, 1});
  ImGui::TextWrapped("%s", error_.c_str());
  ImGui::PopStyleColor();
}

void AttachForm::call() {
  remote::AttachOptions options = viewer_options();
  options.token = token_.data();
  auto client = remote::Client::attach(address_.data(), options);
  error_ = client.error().message;
  calling_ = client ? view_game(*std::move(client), false) : nullptr;
}

std::unique_ptr<Source> AttachForm::take_game() {
  if (!calling_) return nullptr;
  if (const Status status = calling_->update(); !status) {
    error_ = status.error().message;
    calling_.reset();
  }
  return calling_ && calling_->has_opened() ? std::move(calling_) : nullptr;
}

}  // namespace statelens::app
