// Renders a quiz, with no kernel. `questions` comes from `quiz_data`, which has escaped its text.

const FOCUS_OFFSET_BY_KEY = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/**
 * Show the questions in `element`, and return their views by id.
 * Each choice calls `onAnswer({id, option, right, first})`.
 */
export function mount(element, questions, onAnswer = () => {}) {
  const quiz = createQuizElement("div", "rc-quiz tex2jax_ignore mathjax_ignore");
  const views = new Map(questions.map((question) => [question.id, createQuestionView(question, onAnswer)]));
  quiz.append(...views.values().map((view) => view.element));
  element.replaceChildren(quiz);
  return views;
}

function createQuizElement(tag, className, html = "") {
  return Object.assign(document.createElement(tag), { className, innerHTML: html });
}

function createQuestionView(question, onAnswer) {
  const view = createQuizElement("div", "rc-question");
  const prompt = createQuizElement("div", "rc-ask", question.ask);
  view.setAttribute("role", "group");
  view.setAttribute("aria-label", prompt.textContent);

  const explanation = createQuizElement("div", "rc-why");
  explanation.setAttribute("role", "status");

  const note = createQuizElement("div", "rc-record");
  note.setAttribute("aria-live", "polite");

  function showAnswer(index) {
    const option = question.options[index];
    buttons.forEach((button, other) => button.setAttribute("aria-pressed", String(other === index)));
    buttons[index].dataset.verdict = explanation.dataset.verdict = option.right ? "right" : "wrong";
    buttons[index].firstChild.textContent = option.right ? "✓" : "✗";
    explanation.innerHTML = `<strong>${option.right ? "Right." : "Not this one."}</strong> ${option.why}`;
  }

  /** Offline, the options are disabled, or a student could learn the answer unrecorded. */
  function setNote(nodes, isOffline) {
    note.replaceChildren(...nodes.filter(Boolean));
    note.classList.toggle("rc-offline", isOffline);
    for (const button of buttons) button.disabled = isOffline;
  }

  const buttons = question.options.map((option, index) => {
    const letter = createQuizElement("span", "rc-letter", String.fromCharCode(65 + index));
    const button = createQuizElement("button", "rc-option");
    button.type = "button";
    button.setAttribute("aria-pressed", "false");
    button.append(letter, createQuizElement("span", "", option.text));
    // Chromium omits an unlabelled formula from the button's accessible name.
    for (const formula of button.querySelectorAll("math")) {
      formula.setAttribute("aria-label", formula.getAttribute("alttext"));
    }
    button.addEventListener("click", () => {
      const isFirstAnswer = !explanation.dataset.verdict;
      showAnswer(index);
      onAnswer({ id: question.id, option: index, right: option.right, first: isFirstAnswer });
    });
    button.addEventListener("keydown", (event) => {
      const offset = FOCUS_OFFSET_BY_KEY[event.key];
      if (offset) {
        event.preventDefault();
        buttons.at((index + offset) % buttons.length).focus();
      }
      // In a slide show, these keys would also change the slide.
      if (offset || event.key === " ") event.stopPropagation();
    });
    return button;
  });

  const options = createQuizElement("div", "rc-options");
  options.append(...buttons);
  const body = createQuizElement("div", "rc-question-body");
  if (question.picture) body.append(Object.assign(new Image(), question.picture));
  body.append(options);
  view.append(prompt, body, explanation, note);
  return { element: view, showAnswer, setNote };
}
