import IMask from 'imask';

document.querySelector('main').innerHTML = `
  <p><label for="phone">Phone</label> <input id="phone" type="tel">
  <p><label for="amount">Amount</label> <input id="amount">`;
const phone = IMask(document.querySelector('#phone'), { mask: '(000) 000-0000' });
const amount = IMask(document.querySelector('#amount'), {
  mask: Number,
  scale: 2,
  radix: '.',
  thousandsSeparator: ',',
});

window.state = () => ({ phone: phone.unmaskedValue, amount: amount.unmaskedValue });
